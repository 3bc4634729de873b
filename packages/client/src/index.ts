import type { Decision, Duration } from '@weirkit/core'
import {
  type AcquireOptions,
  ignore,
  isId,
  optionalFunction,
  parseCost,
  parseDuration,
  parseMaxWait,
  parsePriority,
  partsOf,
  readOptions,
  type Waiting,
  wholeNumber,
} from '@weirkit/core/internal'
import { type Fetch, Outgoing, type PerRequest } from './outgoing.js'
import { Pauses } from './pauses.js'
import { retryAfterMs } from './retry-after.js'
import { release, releaseAtEnd } from './slots.js'

interface LimitFetchOptions<S> {
  /** Whose budget a request spends. Default: the URL's host. */
  subject?: PerRequest<S> | undefined
  /** Default: the limiter's `cost`, or 1. */
  cost?: PerRequest<number> | undefined
  /** A higher priority goes first. Default 0. */
  priority?: PerRequest<number> | undefined
  /** How long a request may wait, over all its attempts. Default: the limiter's `maxWait`. */
  maxWait?: Duration | undefined
  /** How often to try again after a 429 or a 503. Default 2. Give 0 for an SDK, which retries by itself. */
  retries?: number | undefined
  /** The longest pause that an upstream may ask for. Default `'1m'`. */
  maxPause?: Duration | undefined
  /** Default: the global `fetch`. */
  fetch?: Fetch | undefined
}

const OPTIONS = ['subject', 'cost', 'priority', 'maxWait', 'retries', 'maxPause', 'fetch']

/** What the attempts of one call share. */
interface Call<S> {
  readonly subject: S
  /** What a pause is kept under in this process. */
  readonly pauseKey: string
  readonly options: AcquireOptions
  waitLeftMs: number
}

/**
 * Returns a `fetch` that waits for room under `limiter` before each request. When the upstream answers 429,
 * every process on the limiter's store pauses, and the request is tried again.
 *
 * @example
 * const fetch = limitFetch(createLimiter({ algorithm: 'token-bucket', limit: 10, window: '1s' }))
 * const response = await fetch('https://api.example.com/items')
 */
export function limitFetch<S = string>(
  limiter: Waiting<S>,
  options: LimitFetchOptions<NoInfer<S>> = {},
): Fetch {
  const parts = partsOf(limiter)
  const { maxWait, retries: retriesOption = 2, maxPause = '1m' } = readOptions(options, OPTIONS)
  const { subject: subjectOption, priority } = options
  const cost = parseCost<Request>(options.cost, 'cost')
  if (typeof priority !== 'function') parsePriority(priority)
  const maxWaitMs = maxWait === undefined ? parts.maxWaitMs : parseMaxWait(maxWait)
  const retries = wholeNumber(retriesOption, 0, 100, 'retries')
  const maxPauseMs = parseDuration(maxPause, 'maxPause')
  // It is read now, so that the result can itself be made the global one.
  const send = optionalFunction<Fetch>(options.fetch, 'fetch') ?? globalThis.fetch
  const pauses = new Pauses(parts, maxPauseMs)
  const leasesMs = parts.policy.rules.filter((rule) => rule.holdsSlots).map((rule) => rule.spec.leaseMs)

  async function describe(outgoing: Outgoing): Promise<Call<S>> {
    const subject = subjectOption === undefined ? (outgoing.host as S) : await outgoing.read(subjectOption)
    return {
      subject,
      pauseKey: isId(subject) ? String(subject) : outgoing.host,
      options: {
        cost: await outgoing.read(cost),
        priority: await outgoing.read(priority),
        signal: outgoing.signal,
      },
      waitLeftMs: maxWaitMs,
    }
  }

  async function acquire(call: Call<S>): Promise<Decision> {
    const startedAt = performance.now()
    const waitLeftMs = () => Math.max(call.waitLeftMs - Math.floor(performance.now() - startedAt), 0)
    for (;;) {
      const decision = await limiter.acquire(call.subject, { ...call.options, maxWait: waitLeftMs() })
      if (!(await pauses.isPaused(call.pauseKey))) {
        call.waitLeftMs = waitLeftMs()
        return decision
      }
      await decision.settle(0)
      await pauses.waitOut(call.pauseKey, { ...call.options, maxWait: waitLeftMs() })
    }
  }

  /** Sends the request once, starts the pause that the answer asks for, and says whether to try again. */
  async function attempt(outgoing: Outgoing, { pauseKey }: Call<S>) {
    const number = pauses.nextAttempt()
    const response = await outgoing.send(send)
    const { status } = response
    const toldMs = status === 429 || status === 503 ? retryAfterMs(response) : undefined
    if ((status !== 429 && toldMs === undefined) || parts.core.mode === 'shadow') {
      pauses.passed(pauseKey, number)
      return { response, mayRetry: false }
    }
    const pauseMs = toldMs ?? pauses.backOff(pauseKey, number)
    await pauses.start(pauseKey, pauseMs)
    // After a redirect it is a later request that was throttled, and the first may have been carried out.
    const isSafe = response.redirected ? outgoing.onlyReads : status === 429 || outgoing.isIdempotent
    return { response, mayRetry: isSafe && !outgoing.isStreamed && pauseMs <= maxPauseMs }
  }

  if (parts.core.mode === 'off') return (input, init) => send(input, init)
  return async (input, init) => {
    const outgoing = new Outgoing(input, init)
    if (outgoing.isLocal) return outgoing.send(send)
    let call: Call<S>
    let decision: Decision
    try {
      call = await describe(outgoing)
      decision = await acquire(call)
    } catch (error) {
      outgoing.abandon(error)
      throw error
    }
    for (let retriesLeft = retries; ; retriesLeft--) {
      let throttled: Response
      try {
        const { response, mayRetry } = await attempt(outgoing, call)
        if (!mayRetry || retriesLeft === 0) {
          return leasesMs.length === 0
            ? response
            : releaseAtEnd(response, decision, Math.min(...leasesMs), parts.core.warnings)
        }
        throttled = response
      } catch (error) {
        release(decision)
        throw error
      }

      // Its body stays unread until there is a next attempt, since otherwise the caller gets this response.
      await decision.release()
      try {
        decision = await acquire(call)
      } catch (error) {
        if (Object(error).code === 'WEIRKIT_WAIT_EXCEEDED') return throttled
        discard(throttled)
        throw error
      }
      discard(throttled)
    }
  }
}

function discard(response: Response): void {
  response.body?.cancel().catch(ignore)
}
