import { createLimiter } from '@weirkit/core'
import {
  type AcquireOptions,
  backgroundTimer,
  type CompiledRule,
  ignore,
  type LimiterCore,
  type LimiterParts,
  type Policy,
  parseRule,
  storedKey,
  type Timer,
} from '@weirkit/core/internal'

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
 * the time that a ban takes to reach the store, and an outage.
 */
function localLimiterOf<S>({ core, maxWaiting }: LimiterParts<S>): LocalLimiter {
  if (!localLimiters.has(core)) {
    const local = createLimiter({ name: 'pause', maxWaiting })
    localLimiters.set(core, local)
    core.listen({ close: () => local.close().catch(ignore) })
  }
  return localLimiters.get(core)!
}

/** A rule that counts nothing, and only keeps pauses in the store. */
function pausePolicy(core: LimiterCore<string>): Policy<string> {
  const options = { algorithm: 'fixed-window' }
  return core.policy(
    [core.compile(parseRule({ options, path: '', name: 'pause', listed: false }), 'limitFetch')],
    0,
  )
}

/** Keeps a subject quiet after its upstream has asked for that. */
export class Pauses<S> {
  private readonly core: LimiterCore<string>
  private readonly local: LocalLimiter
  private readonly backoffs = new Map<string, Backoff>()
  /** The rules under which a pause is a ban. */
  private readonly rules: readonly CompiledRule[]
  /** For a limiter with no rule keyed by the subject, where each call must ask the store for a pause. */
  private readonly ownPolicy: Policy<string> | undefined
  private attempts = 0

  constructor(
    parts: LimiterParts<S>,
    private readonly maxPauseMs: number,
  ) {
    // Whatever the limiter's own subjects are, this gives the core only the keys of pauses.
    this.core = parts.core as LimiterCore<unknown> as LimiterCore<string>
    this.local = localLimiterOf(parts)
    const bySubject = parts.policy.rules.filter(
      (rule) => !rule.key && !rule.shadow && rule.limit !== Infinity,
    )
    this.ownPolicy =
      bySubject.length === 0 && this.core.mode === 'enforce' ? pausePolicy(this.core) : undefined
    this.rules = this.ownPolicy?.rules ?? bySubject
  }

  /** Numbers an attempt as it starts. */
  nextAttempt(): number {
    return ++this.attempts
  }

  async isPaused(key: string): Promise<boolean> {
    const shared = this.ownPolicy && (await this.core.decide(this.ownPolicy, key, 0, 'peek'))
    if (shared?.reason === 'banned' && !shared.blocked) await this.local.ban(key, shared.retryAfterMs)
    return !this.local.consumeSync(key, 0).allowed
  }

  async waitOut(key: string, options: AcquireOptions): Promise<void> {
    await this.local.acquire(key, { ...options, cost: 0 })
  }

  /** Resolves when the store has the pause, or has failed to take it. */
  async start(key: string, wantedMs: number): Promise<void> {
    const pauseMs = Math.min(wantedMs, this.maxPauseMs)
    if (pauseMs === 0) return
    const { core, rules } = this
    const ban = { kind: 'ban', key: storedKey(key, core.name), durationMs: pauseMs } as const
    const shared = Promise.all(rules.map(async (rule) => core.run({ ...ban, rule }))).catch(ignore)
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
