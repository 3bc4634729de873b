import type { Decision } from '@weirkit/core'
import { LimiterDecision } from '@weirkit/core/internal'
import type { RequestContext } from '../context.js'
import { type HeaderList, NO_HEADERS, NO_STORE } from './headers.js'
import { blockOf, LENGTH_REQUIRED, type Rejection, rejectionOf } from './rejection.js'
import { admissionHeaders, refusalHeaders } from './stacked-headers.js'

/** What an adapter must do with a request. */
export interface Result {
  /** The decision to show to handlers. `undefined` leaves that of an earlier limiter in place. */
  readonly decision: Decision | undefined
  readonly headers: HeaderList
  /** Why the request may not go on, if it may not. */
  readonly rejection: Rejection | undefined
  /** How long to hold the request before it goes on. */
  readonly delayMs: number
  /** Whether to call `finish` when the response ends. */
  readonly needsOutcome: boolean
}

/** The result for a request whose client left while it was held. There is nobody to answer. */
export const CLIENT_LEFT: Result = uncounted(undefined)

/** The result for a request that costs by its size, and doesn't state it. */
export const NO_LENGTH: Result = rejected(undefined, NO_HEADERS, LENGTH_REQUIRED)

export function uncounted(decision: Decision | undefined): Result {
  return { decision, headers: NO_HEADERS, rejection: undefined, delayMs: 0, needsOutcome: false }
}

export function admitted<Request>(context: RequestContext<Request>, needsOutcome: boolean): Result {
  const decision = context.decision!
  // A limiter that had no rule to apply doesn't hide the decision of one that had.
  const isShown = context.earlier?.decision === undefined || LimiterDecision.checksOf(decision).length > 0
  return {
    decision: isShown ? decision : undefined,
    headers: admissionHeaders(context),
    rejection: undefined,
    delayMs: decision.delayMs,
    needsOutcome,
  }
}

export function refused<Request>(context: RequestContext<Request>, maxJitterMs: number): Result {
  const decision = context.decision!
  if (decision.blocked) return rejected(decision, NO_HEADERS, blockOf(decision))
  const jitterMs = decision.retryAfterMs === Infinity ? 0 : Math.round(Math.random() * maxJitterMs)
  const rejection = rejectionOf(decision, LimiterDecision.limitingCheckOf(decision)!, jitterMs)
  return rejected(decision, refusalHeaders(context, jitterMs, rejection.retryAfter), rejection)
}

function rejected(decision: Decision | undefined, headers: HeaderList, rejection: Rejection): Result {
  return { decision, headers: [...headers, ...NO_STORE], rejection, delayMs: 0, needsOutcome: false }
}
