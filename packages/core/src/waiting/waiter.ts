import type { Ask, Check } from '../engine/op.js'
import type { LimiterCore } from '../limiter/core.js'
import type { LimiterDecision } from '../limiter/decision.js'
import type { Policy } from '../rules/policy.js'
import { Member } from './line.js'
import { clearWaitTimer, type WaitTimer } from './wait-timers.js'

/** Why a call ends with a refusal. */
export type GiveUpCause = 'refused' | 'too-long' | 'timeout' | 'full' | 'closed'

/**
 * One call that may wait for capacity. The scheduler keeps the fields. A subclass says what may be
 * waited for, and how the caller is told. Times are by `Date.now`, since they go with timers.
 */
export abstract class Waiter<S> extends Member {
  /** Its place in `Roster`, if it has one. */
  rosterIndex = -1
  /** Its decision, from when the store admits it until it starts. */
  admission: LimiterDecision | undefined = undefined
  /** Ends its sleep or its delay. */
  timer: WaitTimer | undefined = undefined
  deadlineTimer: WaitTimer | undefined = undefined
  /** `undefined` if it may wait for ever. */
  deadlineAt: number | undefined

  constructor(
    readonly policy: Policy<S>,
    readonly subject: S,
    readonly maxWaitMs: number,
    priority: number,
    readonly signal: AbortSignal | undefined,
  ) {
    super(priority)
    this.deadlineAt = maxWaitMs === Infinity ? undefined : Date.now() + maxWaitMs
  }

  get timeLeftMs(): number {
    return this.deadlineAt === undefined ? Infinity : this.deadlineAt - Date.now()
  }

  get asksAtOnce(): boolean {
    return !this.counted && this.timeLeftMs <= 0
  }

  stopTimer(): void {
    if (this.timer !== undefined) clearWaitTimer(this.timer)
    this.timer = undefined
  }

  /** Whether it waits out a leaky bucket's delay here. If not, its caller sees to `delayMs`. */
  abstract get paces(): boolean
  /** The checks as this call asks them. */
  adapt?(checks: readonly Ask[], core: LimiterCore<S>): readonly Ask[]
  /** Whether this refusal may be waited out. */
  abstract waitsOut(refusal: Check): boolean
  /** Called once, before it first waits because of `check`. It may say no. */
  startWaiting?(check: Ask): boolean
  stopWaiting?(): void

  abstract admit(decision: LimiterDecision): void
  abstract giveUp(decision: LimiterDecision | undefined, cause: GiveUpCause): void
  abstract fail(error: unknown): void
}
