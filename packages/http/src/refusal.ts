import { STATUS_CODES } from 'node:http'
import type { Decision } from '@weirkit/core'
import { type Code, codedError, invalidOption, type RuleCheck, UNIT } from '@weirkit/core/internal'

const QUOTA_EXCEEDED = 'https://iana.org/assignments/http-problem-types#quota-exceeded'

/** What `respond: 'error'` hands to the framework's error handler. */
export interface RateLimitError extends Error {
  readonly code: string
  /** 429, 503 in an outage, or 411 for a body of unknown length. */
  readonly status: number
  readonly statusCode: number
  /** Absent on a 411, which is given before anything is decided. */
  readonly decision: Decision | undefined
}

type Answer<Handler extends unknown[]> =
  | { readonly kind: 'body'; readonly status: number; readonly contentType: string; readonly body: string }
  | { readonly kind: 'error'; readonly error: RateLimitError }
  | { readonly kind: 'custom'; readonly status: number; readonly respond: (...handler: Handler) => unknown }

/** How an adapter must answer a request that it may not pass on. The headers are already set. */
export type Refusal<Handler extends unknown[]> =
  | (Answer<Handler> & { readonly grounds: Grounds })
  /** There is nobody to answer: the client has left, or the response is already sent. */
  | { readonly kind: 'none' }

export const NO_ANSWER = { kind: 'none' } as const

/** Why a request is refused, for an adapter that must word it in its own way. */
export interface Grounds {
  readonly status: number
  readonly code: Code
  readonly message: string
  /** Whole seconds; `null` where waiting won't help. */
  readonly retryAfter?: number | null
}

const LENGTH_REQUIRED: Grounds = {
  status: 411,
  code: 'WEIRKIT_LENGTH_REQUIRED',
  message: 'This request is priced by its size. Send a Content-Length header.',
}

function groundsOf(lead: RuleCheck, retryAfter: number | null): Grounds {
  if (lead.reason === 'unavailable') {
    const message = `The rate limiter is unavailable. Try again in ${retryAfter}s.`
    return { status: 503, code: 'WEIRKIT_UNAVAILABLE', message, retryAfter }
  }
  const message =
    retryAfter === null
      ? `This request costs ${lead.cost / UNIT}, which is more than the limit of ${lead.capacity / UNIT}.`
      : `Rate limit exceeded. Try again in ${retryAfter}s.`
  return { status: 429, code: 'WEIRKIT_RATE_LIMITED', message, retryAfter }
}

/** Words refusals in the way that the `respond` option asks. */
export class Responder<Handler extends unknown[]> {
  private readonly style:
    | 'json'
    | 'problem'
    | 'error'
    | ((decision: Decision, ...handler: Handler) => unknown)

  constructor(option: unknown = 'json') {
    if (option !== 'json' && option !== 'problem' && option !== 'error' && typeof option !== 'function') {
      throw invalidOption('respond', option, "'json', 'problem', 'error' or a function")
    }
    this.style = option as Responder<Handler>['style']
  }

  refuse(decision: Decision, lead: RuleCheck, retryAfter: number | null): Refusal<Handler> {
    return this.word(groundsOf(lead, retryAfter), decision)
  }

  requireLength(): Refusal<Handler> {
    return this.word(LENGTH_REQUIRED, undefined)
  }

  private word(grounds: Grounds, decision: Decision | undefined): Refusal<Handler> {
    const { status, code, message, retryAfter } = grounds
    const { style } = this
    if (typeof style === 'function' && decision !== undefined) {
      return { kind: 'custom', grounds, status, respond: (...handler) => style(decision, ...handler) }
    }
    if (style === 'error') {
      const fields = { status, statusCode: status, expose: true, decision }
      return { kind: 'error', grounds, error: Object.assign(codedError(code, message), fields) }
    }
    const title = STATUS_CODES[status]
    if (style !== 'problem') {
      const body = JSON.stringify({ error: title, message, retryAfter })
      return { kind: 'body', grounds, status, contentType: 'application/json; charset=utf-8', body }
    }
    const violated =
      status === 429 ? decision?.rules.filter((rule) => !rule.allowed && !rule.shadow) : undefined
    const body = JSON.stringify({
      type: violated ? QUOTA_EXCEEDED : 'about:blank',
      title,
      status,
      detail: message,
      'violated-policies': violated?.map((rule) => rule.name),
      retryAfter,
    })
    return { kind: 'body', grounds, status, contentType: 'application/problem+json', body }
  }
}

/** Frameworks read a falsy error as success, and Express reads `'route'` as a jump. Neither may pass a request. */
export function asError(thrown: unknown): Error {
  if (typeof thrown === 'object' && thrown !== null) return thrown as Error
  return codedError(
    'WEIRKIT_CALLBACK_FAILED',
    `A function given to the rate limiter threw ${String(thrown)}.`,
  )
}
