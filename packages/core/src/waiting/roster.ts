import type { Check } from '../engine/op.js'
import type { LimiterCore } from '../limiter/core.js'
import { LimiterDecision } from '../limiter/decision.js'
import { ignore } from '../runtime/promises.js'
import { AbortListeners } from './abort-listeners.js'
import { earliestStart, refusalIn } from './forecast.js'
import type { Line } from './line.js'
import type { Lines } from './lines.js'
import { answerOf, LEAD_MS } from './pacing.js'
import { clearWaitTimer, setWaitTimer } from './wait-timers.js'
import type { GiveUpCause, Waiter } from './waiter.js'

/** How many calls beyond `maxWaiting` may wait for a remote store to answer the calls before them. */
const MAX_UNANSWERED = 100_000

/** The store's answer to a call, or the line in which it gives up without one. */
type Grounds = readonly Check[] | Line

/** Keeps count of a limiter's calls, and ends each of them once, with nothing left behind. */
export class Roster<S> {
  /** The refunds on their way to the store, of calls that gave up during a leaky bucket's delay. */
  readonly refunds: Set<Promise<void>> = new Set()
  /** Every call that did not end at once. */
  private readonly waiters: Waiter<S>[] = []
  private readonly aborts: AbortListeners<Waiter<S>>
  private waiting = 0

  constructor(
    private readonly core: LimiterCore<S>,
    private readonly lines: Lines,
    private readonly maxWaiting: number,
    onAbort: (waiters: Waiter<S>[], reason: unknown) => void,
  ) {
    this.aborts = new AbortListeners(onAbort)
  }

  get size(): number {
    return this.waiters.length
  }

  get isFull(): boolean {
    return this.waiting >= this.maxWaiting
  }

  get isOverloaded(): boolean {
    return this.size >= this.maxWaiting + MAX_UNANSWERED
  }

  all(): Waiter<S>[] {
    return [...this.waiters]
  }

  add(waiter: Waiter<S>): void {
    const { signal } = waiter
    waiter.rosterIndex = this.waiters.push(waiter) - 1
    // The user's own functions may have done either, before anything listened.
    if (signal?.aborted) this.abandon(waiter, signal.reason)
    else if (this.core.closed) this.giveUp(waiter, 'closed')
    else if (signal !== undefined) this.aborts.add(signal, waiter)
  }

  /** Counts a call as waiting for `line`. If it may not wait, this ends it and returns false. */
  count(waiter: Waiter<S>, line: Line, grounds: Grounds = line): boolean {
    if (waiter.counted) return true
    const { checks, deadlineAt } = waiter
    const group = waiter.group!
    const isLate =
      deadlineAt !== undefined && Math.max(earliestStart(waiter, line), Date.now() + 1) > deadlineAt
    if (isLate || this.isFull || waiter.startWaiting?.(checks[group.lines.indexOf(line)]!) === false) {
      this.giveUp(waiter, isLate ? 'too-long' : 'full', grounds)
      return false
    }
    waiter.counted = true
    waiter.parkedIn?.uncounted?.delete(waiter)
    this.waiting++
    for (let i = 0; i < checks.length; i++) group.backlog[i]! += checks[i]!.cost
    group.lowestPriority = Math.min(group.lowestPriority, waiter.priority)
    return true
  }

  /** Starts a call that the store has admitted, after what is left of a leaky bucket's delay. */
  admit(waiter: Waiter<S>, asked: readonly Check[]): void {
    const decision = this.decisionOf(waiter, asked)
    if (waiter.paces && (decision.delayMs > 0 || waiter.group?.delayed?.size)) this.delay(waiter, decision)
    else this.start(waiter, decision)
  }

  /** Gives back what the store charged a call that had ended by the time it answered. */
  refund(waiter: Waiter<S>, asked: readonly Check[]): Promise<void> {
    return this.decisionOf(waiter, asked).settle(0)
  }

  giveUp(waiter: Waiter<S>, cause: GiveUpCause, grounds?: Grounds): void {
    this.endRefused(waiter, grounds, (decision) => waiter.giveUp(decision, cause))
  }

  /** Ends a call whose client is blocked for `waitMs`. */
  block(waiter: Waiter<S>, waitMs: number): void {
    const decision = LimiterDecision.ofBlock(waitMs, this.core.clock())
    this.end(waiter)
    if (this.report(waiter, decision)) waiter.giveUp(decision, 'refused')
  }

  /** Makes a parked or sleeping call as it was before it had checks. It keeps its order and its deadline. */
  startOver(waiter: Waiter<S>): void {
    this.stepOut(waiter)
    this.lines.leave(waiter.group!)
    waiter.state = 'starting'
    waiter.group = undefined
  }

  /** Ends a call whose caller has lost interest. */
  abandon(waiter: Waiter<S>, reason: unknown): void {
    this.endRefused(waiter, undefined, () => waiter.fail(reason))
  }

  fail(waiter: Waiter<S>, error: unknown): void {
    if (waiter.state === 'ended') return
    this.end(waiter)
    waiter.fail(error)
  }

  private delay(waiter: Waiter<S>, decision: LimiterDecision): void {
    const { delayMs } = decision
    const group = waiter.group ?? this.lines.join(waiter)
    this.stepOut(waiter)
    waiter.state = 'delayed'
    waiter.admission = decision
    decision.delayMs = 0
    group.delayed ??= new Map()
    const dueAt = Date.now() + delayMs
    const delayed = group.delayed.set(waiter, dueAt) as Map<Waiter<S>, number>
    // Timers that are due together fire in no certain order, so each starts the calls before it too. But a
    // remote store may have put one of those far behind it, and to start that one now would break the pace.
    const start = () => {
      for (const [each, eachDueAt] of delayed) {
        if (eachDueAt <= dueAt + LEAD_MS) this.start(each, each.admission!)
        if (!delayed.has(waiter)) break
      }
    }
    if (delayMs === 0) start()
    else waiter.timer = setWaitTimer(start, delayMs)
  }

  private start(waiter: Waiter<S>, decision: LimiterDecision): void {
    waiter.admission = undefined
    this.end(waiter)
    if (this.report(waiter, decision)) waiter.admit(decision)
  }

  private endRefused(
    waiter: Waiter<S>,
    grounds: Grounds | undefined,
    tell: (decision: LimiterDecision | undefined) => void,
  ): void {
    if (waiter.state === 'ended') return
    try {
      const { parkedIn, refusals, group } = waiter
      const source = grounds ?? parkedIn ?? refusals?.[0]?.line ?? group?.lines.find(Boolean)
      const checks = source && ('parked' in source ? [refusalIn(source, waiter, this.core.clock())] : source)
      const decision = checks && LimiterDecision.of(checks, checks, waiter.policy, this.core.clock)
      this.end(waiter)
      if (decision === undefined || this.report(waiter, decision)) tell(decision)
    } catch (error) {
      // The user's clock has failed.
      this.fail(waiter, error)
    }
  }

  /** Says whether `onDecision` returned. If it threw, the call has failed with that error. */
  private report(waiter: Waiter<S>, decision: LimiterDecision): boolean {
    try {
      this.core.report(decision, waiter.subject)
      return true
    } catch (error) {
      waiter.fail(error)
      return false
    }
  }

  private end(waiter: Waiter<S>): void {
    const { group, signal, admission } = waiter
    this.stepOut(waiter)
    waiter.state = 'ended'
    if (waiter.rosterIndex >= 0) {
      const last = this.waiters.pop()!
      last.rosterIndex = waiter.rosterIndex
      if (last !== waiter) this.waiters[last.rosterIndex] = last
    }
    if (signal !== undefined) this.aborts.delete(signal, waiter)
    if (admission !== undefined) this.takeBack(admission)
    if (group === undefined) return
    group.delayed?.delete(waiter)
    this.lines.leave(group)
  }

  private takeBack(admission: LimiterDecision): void {
    const refund = admission.settle(0).catch(ignore)
    this.refunds.add(refund)
    refund.then(() => this.refunds.delete(refund))
  }

  /** Takes a call out of every line, and stops its timers. */
  private stepOut(waiter: Waiter<S>): void {
    waiter.stopTimer()
    if (waiter.deadlineTimer !== undefined) clearWaitTimer(waiter.deadlineTimer)
    this.lines.unpark(waiter)
    this.lines.releaseAll(waiter)
    waiter.deadlineTimer = waiter.refusals = undefined
    if (!waiter.counted) return
    const { checks, group } = waiter
    waiter.counted = false
    this.waiting--
    for (let i = 0; i < checks.length; i++) group!.backlog[i]! -= checks[i]!.cost
    waiter.stopWaiting?.()
  }

  private decisionOf(waiter: Waiter<S>, asked: readonly Check[]): LimiterDecision {
    const checks = answerOf(asked, waiter)
    return LimiterDecision.of(checks, checks, waiter.policy, this.core.clock)
  }
}
