import { STATUS_CODES } from 'node:http'
import { HttpException } from '@nestjs/common'
import type { Decision } from '@weirkit/core'
import type { Rejection } from '@weirkit/http'

/**
 * What `respond: 'error'` throws. Nest's default filter answers it with the usual status and JSON body.
 *
 * @example
 * if (exception instanceof RateLimitException) logger.warn(`Refused by ${exception.decision?.rule}`)
 */
export class RateLimitException extends HttpException {
  readonly code: string
  /** 429, 403 for a blocked client, 503 in an outage, or 411 for a body of unknown length. */
  readonly statusCode: number
  /** Absent on a 411, which is given before anything is decided. */
  readonly decision: Decision | undefined

  /** @internal */
  constructor(
    { status, code, message, retryAfter }: Omit<Rejection, 'title'>,
    decision: Decision | undefined,
  ) {
    super({ error: STATUS_CODES[status], message, retryAfter }, status)
    this.code = code
    this.statusCode = status
    this.decision = decision
  }
}
