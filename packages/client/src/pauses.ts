import { createLimiter } from '@weirkit/core'
import { isId, storedKey } from '@weirkit/core/internal'
import { backgroundTimer, ignore, type Timer } from '@weirkit/core/internal/runtime'
import type { AcquireOptions, LimiterParts } from '@weirkit/core/internal/waiting'

const FIRST_BACKOFF_MS = 1000

/** The last pause of a subject whose upstream named no wait. */
interface Backoff {
  readonly pauseMs: number
  /** The last attempt that had started by then. */
  readonly afterAttempt: number
  readonly forgetTimer: Timer
}

type LocalLimiter = ReturnType<typeof createLimiter<string>>

const localLimiters = new WeakMap<object, LocalLimiter>()

/**
 * The limiter that holds a limiter's pauses in this process alone, for every `fetch` made from it. It covers
 * the time that a ban takes to reach the store, an outage, and a limiter that has no rule to ban under.
 */
function localLimiterOf<S>({ core, maxWaiting }: LimiterParts<S>): LocalLimiter {
  if (!localLimiters.has(core)) {
    const local = createLimiter({ name: 'pause', maxWaiting })
    localLimiters.set(core, local)
    core.onClose = () => local.close().catch(ignore)
  }
  return localLimiters.get(core)!
}

/** Keeps a subject quiet after its upstream has asked for that. */
export class Pauses<S> {
  private readonly local: LocalLimiter
  private readonly backoffs = new Map<string, Backoff>()
  private attempts = 0

  constructor(
    private readonly parts: LimiterParts<S>,
    private readonly maxPauseMs: number,
  ) {
    this.local = localLimiterOf(parts)
  }

  /** Numbers an attempt as it starts. */
  nextAttempt(): number {
    return ++this.attempts
  }

  isPaused(key: string): boolean {
    return !this.local.consumeSync(key, 0).allowed
  }

  async waitOut(key: string, options: AcquireOptions): Promise<void> {
    await this.local.acquire(key, { ...options, cost: 0 })
  }

  /** Resolves when the store has the pause, or has failed to take it. */
  async start(subject: S, key: string, wantedMs: number): Promise<void> {
    const pauseMs = Math.min(wantedMs, this.maxPauseMs)
    if (pauseMs === 0) return
    const { core, policy } = this.parts
    const rules = policy.rules.filter((rule) => !rule.key && !rule.shadow && rule.limit !== Infinity)
    if (rules.length === 0) {
      core.warnings.once(
        'WEIRKIT_PAUSE_NOT_SHARED',
        'An upstream asked for a pause, which only this process will keep: a pause is a ban under the rules that have no `key` function, and this limiter has none. Add a rule that is keyed by the subject itself.',
      )
    }
    const shared =
      isId(subject) && core.ban({ rules, key: storedKey(subject, core.name) }, pauseMs).catch(ignore)
    await Promise.all([this.local.ban(key, pauseMs), shared])
  }

  /** The pause after a 429 that names no wait. Calls that were under way together double it only once. */
  backOff(key: string, attempt: number): number {
    const last = this.backoffs.get(key)
    if (last !== undefined && attempt <= last.afterAttempt) return last.pauseMs
    const pauseMs = Math.min(last === undefined ? FIRST_BACKOFF_MS : 2 * last.pauseMs, this.maxPauseMs)
    clearTimeout(last?.forgetTimer)
    const forgetTimer = backgroundTimer(() => this.backoffs.delete(key), pauseMs + this.maxPauseMs)
    this.backoffs.set(key, { pauseMs, afterAttempt: this.attempts, forgetTimer })
    return pauseMs
  }

  /** Notes an attempt that the upstream did not throttle, after which pauses start short again. */
  passed(key: string, attempt: number): void {
    const last = this.backoffs.get(key)
    if (last === undefined || attempt <= last.afterAttempt) return
    clearTimeout(last.forgetTimer)
    this.backoffs.delete(key)
  }
}
