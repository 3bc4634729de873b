import { LimiterDecision } from '../decision.js'
import { type Check, isBanCheck, refuses } from '../engine/check.js'
import type { LimiterCore, RefundListener } from '../limiter-core.js'
import { CallbackCache } from '../rules/callback-cache.js'
import type { CompiledRule } from '../rules/compiled-rule.js'
import { resolveChecks } from '../rules/resolve.js'
import { ignore } from '../runtime/promises.js'
import { MAX_TIMER_MS } from '../runtime/timers.js'
import { REFUND_ALL, settle } from '../settlement.js'
import { AbortListeners } from './abort-listeners.js'
import { earliestStart, hopelessLine, RECHECK_MS, refusalIn } from './forecast.js'
import type { Line, Member, Refusal } from './line.js'
import { isAwaited, isReservedAgainst, Lines } from './lines.js'
import { OverrideWatcher } from './override-watcher.js'
import { answerOf, leadOf, questionOf, roomAfter } from './pacing.js'
import { reserve } from './reservations.js'
import { clearWaitTimer, setWaitTimer } from './wait-timers.js'
import type { GiveUpCause, Waiter } from './waiter.js'

/** How many calls beyond `maxWaiting` may wait for a remote store to answer the calls before them. */
const MAX_UNANSWERED = 100_000

/**
 * Serves the waiting calls of one limiter in turn. Only a call at the front of its lines asks the store.
 * If it is refused it reserves the line and sleeps, and later calls are parked behind it.
 */
export class Scheduler<S> implements RefundListener {
  private readonly lines = new Lines()
  /** Every call that has outlasted `enter`. */
  private readonly waiters = new Set<Waiter<S>>()
  private readonly asks = new Set<Promise<void>>()
  private readonly aborts = new AbortListeners<Waiter<S>>((waiters, reason) => this.cancel(waiters, reason))
  private readonly watcher: OverrideWatcher<S> | undefined
  private waiting = 0
  private calls = 0
  private serving = false

  constructor(
    private readonly core: LimiterCore<S>,
    private readonly maxWaiting: number,
  ) {
    core.scheduler = this
    this.watcher =
      core.overrides && new OverrideWatcher(core.overrides, this.waiters, () => this.restartOutdated())
  }

  /** Takes a call, and sooner or later ends it through one of its own methods. */
  enter(waiter: Waiter<S>, cost: unknown): void {
    waiter.order = ++this.calls
    this.start(waiter, cost, waiter.policy.hasCallbacks ? new CallbackCache(waiter.subject) : undefined)
    if (waiter.state !== 'ended') {
      this.waiters.add(waiter)
      this.watcher?.start()
      // The user's own functions may have done either, before anything listened.
      if (waiter.signal?.aborted) this.cancel([waiter], waiter.signal.reason)
      else if (this.core.closed) this.giveUp(waiter, 'closed')
      else if (waiter.signal !== undefined) this.aborts.add(waiter.signal, waiter)
    }
    this.serve()
  }

  /**
   * Refunds the decision that a call replaces, and then takes the call. Other calls are woken only after
   * that, so that they don't get what it has just given back.
   */
  reenter(waiter: Waiter<S>): void {
    const replaced = waiter.replaced!
    const checks = replaced.allowed ? LimiterDecision.checksOf(replaced) : []
    const enter = () => {
      this.enter(waiter, undefined)
      for (const { rule, key } of checks) this.refunded(rule, key)
    }
    const refund = settle(this.core.store, checks, REFUND_ALL, false)
    if (refund === undefined) enter()
    else refund.then(enter, (error) => this.fail(waiter, error))
  }

  /** Ends calls whose callers have lost interest. They fail with `reason`, and have cost nothing. */
  cancel(waiters: readonly Waiter<S>[], reason: unknown): void {
    this.serve(() => {
      for (const waiter of waiters) this.abandon(waiter, reason)
    })
  }

  /** Lets a parked call ask out of turn. */
  askNow(waiter: Waiter<S>): void {
    this.serve(() => this.ask(waiter))
  }

  /** Ends a call with a refusal that it has got from the store by other means. */
  refuse(waiter: Waiter<S>, checks: readonly Check[]): void {
    this.serve(() => this.giveUp(waiter, 'too-long', checks))
  }

  refunded(rule: CompiledRule, key: string): void {
    if (this.lines.empty) return
    for (const line of this.lines.find(rule, key)) {
      line.refunds++
      line.lastRefusal = undefined
      const { reservation } = line
      if (reservation === undefined) continue
      reservation.certain = false
      // The user's code runs when a call is admitted, which must not be in the middle of a settlement.
      queueMicrotask(() => line.reservation === reservation && this.wake(reservation.waiter))
    }
  }

  close(): Promise<unknown> | undefined {
    this.serve(() => {
      for (const waiter of this.waiters) this.giveUp(waiter, 'closed')
    })
    return this.asks.size === 0 ? undefined : Promise.all(this.asks)
  }

  private start(waiter: Waiter<S>, cost: unknown, cache: CallbackCache<S> | undefined): void {
    try {
      const checks = resolveChecks(waiter.policy, waiter.subject, cost, cache)
      const pending = cache?.takePending() ?? this.core.overrides?.source.ready()
      if (pending !== undefined) {
        this.startAfter(pending, waiter, cost, cache)
        return
      }
      if (!this.setChecks(waiter, checks)) return
    } catch (error) {
      this.fail(waiter, error)
      return
    }
    this.place(waiter)
  }

  /**
   * Gives a call its checks, under the overrides. If its client is blocked, it ends the call and returns false.
   *
   * @param coded with the code's limits. A call that starts again has those of its first start.
   */
  private setChecks(waiter: Waiter<S>, coded?: Check[]): boolean {
    const checks = this.watcher?.apply(waiter, coded) ?? coded!
    if (typeof checks !== 'number') {
      waiter.checks = checks.map((check) => waiter.adapt?.(check, this.core.store) ?? check)
      return true
    }
    const decision = LimiterDecision.ofBlock(checks, this.core.clock())
    this.end(waiter)
    if (this.report(waiter, decision)) waiter.giveUp(decision, 'refused')
    return false
  }

  /** Starts again, in their old order, the calls whose limits have changed. All leave their lines first. */
  private restartOutdated(): void {
    const outdated = [...this.waiters].filter((waiter) => this.watcher!.isOutdated(waiter))
    this.serve(() => {
      for (const waiter of outdated) {
        this.stepOut(waiter)
        this.lines.leave(waiter.group!)
        Object.assign(waiter, { state: 'starting', group: undefined, deadlineTimer: undefined })
      }
      for (const waiter of outdated.sort((a, b) => b.priority - a.priority || a.order - b.order)) {
        try {
          if (waiter.state === 'starting' && this.setChecks(waiter)) this.place(waiter)
        } catch (error) {
          this.fail(waiter, error)
        }
      }
    })
  }

  private place(waiter: Waiter<S>): void {
    if (this.lines.empty && !this.core.store.remote) {
      this.ask(waiter)
      return
    }
    this.lines.join(waiter)
    // A cost that can never fit has nothing to queue for.
    if (waiter.checks.some((check) => check.cost > check.capacity && !check.rule.shadow)) this.ask(waiter)
    else this.advance(waiter)
  }

  private startAfter(pending: Promise<unknown>, ...call: Parameters<Scheduler<S>['start']>): void {
    const [waiter] = call
    pending.then(
      () => waiter.state === 'starting' && this.serve(() => this.start(...call)),
      (error) => this.fail(waiter, error),
    )
  }

  /** Runs `step`, and then moves every call that can move. The user's code may come back here meanwhile. */
  private serve(step?: () => void): void {
    if (this.serving) {
      step?.()
      return
    }
    this.serving = true
    try {
      step?.()
      for (let line = this.lines.takeChanged(); line !== undefined; line = this.lines.takeChanged()) {
        this.advance(line.parked.first as Waiter<S>)
      }
    } finally {
      this.serving = false
    }
  }

  private wake(member: Member): void {
    if (member.state === 'sleeping') this.serve(() => this.advance(member as Waiter<S>))
  }

  /** Lets a call ask the store, or parks it in the line that keeps it from that. */
  private advance(waiter: Waiter<S>): void {
    const from = waiter.parkedIn
    const line = this.lines.blocking(waiter)
    if (line === undefined) {
      const hopeless = from && hopelessLine(waiter)
      if (hopeless) this.giveUp(waiter, 'too-long', hopeless)
      else this.ask(waiter)
    } else if (line !== from) {
      this.park(waiter, line)
      if (from !== undefined && waiter.parkedIn === line) this.lines.follow(waiter, from, line)
    }
  }

  private park(waiter: Waiter<S>, line: Line): void {
    this.lines.unpark(waiter)
    if (isAwaited(line, waiter)) {
      if (!this.count(waiter, line)) return
    } else if (waiter.state === 'starting' && this.waiters.size >= this.maxWaiting + MAX_UNANSWERED) {
      this.giveUp(waiter, 'full', line)
      return
    }
    clearWaitTimer(waiter.timer)
    this.lines.release(waiter)
    this.lines.park(waiter, line)
    this.watchDeadline(waiter)
  }

  /** Counts a call as waiting for `line`, or ends it if it may not wait. */
  private count(waiter: Waiter<S>, line: Line, refusal?: readonly Check[]): boolean {
    if (waiter.counted) return true
    const { checks, deadlineAt } = waiter
    const group = waiter.group!
    const isLate =
      deadlineAt !== undefined && (waiter.timeLeftMs <= 0 || earliestStart(waiter, line) > deadlineAt)
    if (
      isLate ||
      this.waiting >= this.maxWaiting ||
      waiter.startWaiting?.(checks[group.lines.indexOf(line)]!) === false
    ) {
      this.giveUp(waiter, isLate ? 'too-long' : 'full', refusal ?? line)
      return false
    }
    waiter.counted = true
    waiter.parkedIn?.uncounted?.delete(waiter)
    this.waiting++
    for (let i = 0; i < checks.length; i++) group.backlog[i]! += checks[i]!.cost
    group.lowestPriority = Math.min(group.lowestPriority, waiter.priority)
    return true
  }

  private ask(waiter: Waiter<S>): void {
    // An abort listener that came before ours may have set this call in motion.
    if (waiter.signal?.aborted) {
      this.abandon(waiter, waiter.signal.reason)
      return
    }
    if (this.watcher?.isOutdated(waiter)) {
      this.restartOutdated()
      return
    }
    this.lines.unpark(waiter)
    clearWaitTimer(waiter.timer)
    waiter.state = 'asking'
    const asked = questionOf(waiter)
    try {
      const answered = asked.length === 0 ? undefined : this.core.store.decide(asked, asked.every(isBanCheck))
      if (answered === undefined) this.hear(waiter, asked, false)
      else this.awaitAnswer(waiter, asked, answered)
    } catch (error) {
      this.fail(waiter, error)
    }
  }

  /** Keeps a call's lines informed of its question to a remote store, and hears answers in the order asked. */
  private awaitAnswer(waiter: Waiter<S>, asked: readonly Check[], answered: Promise<void>): void {
    const group = waiter.group!
    const stakes = group.lines.flatMap((line, index) =>
      line ? { line, check: asked[index]!, alone: line.asks === 0, refunds: line.refunds } : [],
    )
    const earlier = waiter.asksAtOnce ? [] : stakes.map(({ line }) => line.lastAsk)

    const follow = async () => {
      try {
        await answered.finally(() => Promise.all(earlier))
        for (const { line, check, alone } of stakes) {
          // An answer that overlapped with others may not include their charges.
          line.room = Math.min(roomAfter(check, waiter), alone ? Infinity : line.room - check.cost)
        }
        // Its lines stay closed until it is refunded, or the next call would be refused for this one's charge.
        if (waiter.state === 'ended') await this.refund(this.decisionOf(waiter, asked))
      } catch (error) {
        this.serve(() => this.fail(waiter, error))
      }
      this.asks.delete(ask)
      this.serve(() => {
        for (const { line, check } of stakes) {
          line.askedAmount -= check.cost
          if (--line.asks === 0) line.lastAsk = undefined
          this.lines.touch(line)
        }
        const outdated = stakes.some(({ line, check, refunds }) => refuses(check) && line.refunds !== refunds)
        try {
          if (waiter.state === 'asking') this.hear(waiter, asked, outdated)
        } catch (error) {
          this.fail(waiter, error)
        }
        this.lines.leave(group)
      })
    }

    const ask = follow()
    this.asks.add(ask)
    group.members++
    for (const { line, check } of stakes) {
      line.asks++
      line.askedAmount += check.cost
      line.lastAsk = ask
    }
  }

  /** @param outdated whether something was given back while the store was answering */
  private hear(waiter: Waiter<S>, asked: readonly Check[], outdated: boolean): void {
    if (!asked.some(refuses)) {
      this.admit(waiter, this.decisionOf(waiter, asked))
      return
    }
    const checks = answerOf(asked, waiter)
    if (checks.some((check) => refuses(check) && !waiter.waitsOut(check))) {
      this.giveUp(waiter, 'refused', checks)
      return
    }

    const { lines } = waiter.group ?? this.lines.join(waiter)
    const heardAt = Date.now()
    const waitMs = Math.max(...checks.filter(refuses).map((check) => check.retryAfterMs))
    const longest = new Map<Line, Refusal>()
    let sleepMs = 0
    let certainMs = 0
    checks.forEach((check, index) => {
      if (!refuses(check)) return
      const line = lines[index]!
      const { retryAfterMs, reason } = check
      const certain = !outdated && !check.degraded && (reason === 'banned' || !check.rule.holdsSlots)
      line.lastRefusal = { waiter, check, heardAt, readyAt: heardAt + retryAfterMs, certain }
      if (retryAfterMs === waitMs) longest.set(line, line.lastRefusal)
      if (certain) certainMs = Math.max(certainMs, retryAfterMs)
      sleepMs = Math.max(sleepMs, retryAfterMs - leadOf(asked[index]!, waiter))
    })
    if (waiter.counted && waiter.timeLeftMs <= 0) {
      this.giveUp(waiter, 'timeout', checks)
      return
    }
    if (Math.max(certainMs, 1) > waiter.timeLeftMs) {
      this.giveUp(waiter, 'too-long', checks)
      return
    }

    const taken = [...longest.keys()].find((line) => isReservedAgainst(line, waiter))
    if (taken !== undefined) {
      this.park(waiter, taken)
      return
    }
    if (this.count(waiter, longest.keys().next().value!, checks)) {
      this.sleep(waiter, longest, Math.min(sleepMs, RECHECK_MS))
      if (outdated) queueMicrotask(() => this.wake(waiter))
    }
  }

  private sleep(waiter: Waiter<S>, longest: ReadonlyMap<Line, Refusal>, sleepMs: number): void {
    waiter.state = 'sleeping'
    this.watchDeadline(waiter)
    waiter.timer = setWaitTimer(() => this.wake(waiter), sleepMs)
    for (const [displaced, line] of reserve(this.lines, waiter, longest)) {
      if (displaced.state === 'sleeping') this.park(displaced as Waiter<S>, line)
    }
    for (const line of longest.keys()) {
      for (const behind of line.uncounted ?? [])
        if (isReservedAgainst(line, behind)) this.count(behind as Waiter<S>, line)
    }
  }

  private watchDeadline(waiter: Waiter<S>): void {
    if (waiter.deadlineAt === undefined || waiter.deadlineTimer !== undefined) return
    const { timeLeftMs } = waiter
    const onTime = () => {
      waiter.deadlineTimer = undefined
      if (timeLeftMs > MAX_TIMER_MS) this.watchDeadline(waiter)
      else this.expire(waiter)
    }
    waiter.deadlineTimer = setWaitTimer(onTime, Math.min(Math.max(timeLeftMs, 0), MAX_TIMER_MS))
  }

  private expire(waiter: Waiter<S>): void {
    // Nothing has refused it yet, so it is still owed one answer from the store.
    if (!waiter.counted) {
      if (waiter.state === 'parked') this.askNow(waiter)
      return
    }
    // A turn that comes at the very deadline is in time, whichever of the two timers fires first.
    const wasAsking = waiter.state === 'asking'
    for (const line of waiter.group!.lines) {
      if (line?.reservation && line.reservation.readyAt <= Date.now()) this.wake(line.reservation.waiter)
    }
    if (waiter.counted && (wasAsking || waiter.state !== 'asking')) {
      this.serve(() => this.giveUp(waiter, 'timeout'))
    }
  }

  private admit(waiter: Waiter<S>, decision: LimiterDecision): void {
    const { delayMs } = decision
    if (!waiter.paces || (delayMs === 0 && !waiter.group?.delayed?.size)) {
      this.finish(waiter, decision)
      return
    }
    const group = waiter.group ?? this.lines.join(waiter)
    this.stepOut(waiter)
    waiter.state = 'delayed'
    waiter.admission = decision
    decision.delayMs = 0
    group.delayed ??= new Set()
    const delayed = group.delayed.add(waiter)
    // Timers that are due together fire in no certain order, so each starts the calls before it too.
    const start = () => {
      for (const each of delayed as Set<Waiter<S>>) {
        this.finish(each, each.admission!)
        if (!delayed.has(waiter)) break
      }
    }
    if (delayMs === 0) start()
    else waiter.timer = setWaitTimer(() => this.serve(start), delayMs)
  }

  private finish(waiter: Waiter<S>, decision: LimiterDecision): void {
    waiter.admission = undefined
    this.end(waiter)
    if (this.report(waiter, decision)) waiter.admit(decision)
  }

  /** @param refusal the store's answer, or the line in which the call gives up */
  private giveUp(waiter: Waiter<S>, cause: GiveUpCause, refusal?: readonly Check[] | Line): void {
    this.endRefused(waiter, refusal, (decision) => waiter.giveUp(decision, cause))
  }

  private abandon(waiter: Waiter<S>, reason: unknown): void {
    this.endRefused(waiter, undefined, () => waiter.fail(reason))
  }

  private endRefused(
    waiter: Waiter<S>,
    refusal: readonly Check[] | Line | undefined,
    tell: (decision: LimiterDecision | undefined) => void,
  ): void {
    if (waiter.state === 'ended') return
    const { clock } = this.core
    const source =
      refusal ?? waiter.parkedIn ?? waiter.claims?.lines.at(-1) ?? waiter.group?.lines.find(Boolean)
    let decision: LimiterDecision | undefined
    try {
      const checks = source && ('parked' in source ? [refusalIn(source, waiter, clock())] : source)
      decision = checks && this.core.decisionOf(checks, waiter.policy)
    } catch (error) {
      this.fail(waiter, error)
      return
    }
    this.end(waiter)
    if (decision === undefined || this.report(waiter, decision)) tell(decision)
  }

  private fail(waiter: Waiter<S>, error: unknown): void {
    if (waiter.state === 'ended') return
    this.end(waiter)
    waiter.fail(error)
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
    this.waiters.delete(waiter)
    if (signal !== undefined) this.aborts.delete(signal, waiter)
    if (admission !== undefined) this.refund(admission)
    if (group === undefined) return
    group.delayed?.delete(waiter)
    this.lines.leave(group)
  }

  /** Takes a call out of every line, and stops its timers. */
  private stepOut(waiter: Waiter<S>): void {
    if (waiter.timer !== undefined) clearWaitTimer(waiter.timer)
    if (waiter.deadlineTimer !== undefined) clearWaitTimer(waiter.deadlineTimer)
    this.lines.unpark(waiter)
    this.lines.release(waiter)
    if (!waiter.counted) return
    const { checks, group } = waiter
    waiter.counted = false
    this.waiting--
    for (let i = 0; i < checks.length; i++) group!.backlog[i]! -= checks[i]!.cost
    waiter.stopWaiting?.()
  }

  private decisionOf(waiter: Waiter<S>, asked: readonly Check[]): LimiterDecision {
    return this.core.decisionOf(answerOf(asked, waiter), waiter.policy)
  }

  /** Only the user's clock can make this fail, and its call has already ended. */
  private refund(decision: LimiterDecision): Promise<void> {
    return decision.settle(0).catch(ignore)
  }
}
