import { SLOT_RETRY_MS } from '../engine/algorithms/concurrency.js'
import { type Answer, type Ask, type Check, checkOf, refuses } from '../engine/op.js'
import type { LimiterCore, WaitListener } from '../limiter/core.js'
import { LimiterDecision } from '../limiter/decision.js'
import { REFUND_ALL } from '../limiter/settlement.js'
import { CallbackCache } from '../rules/callback-cache.js'
import type { CompiledRule } from '../rules/compiled-rule.js'
import { resolveAsks } from '../rules/resolve.js'
import { isPromise } from '../runtime/promises.js'
import { MAX_TIMER_MS } from '../runtime/timers.js'
import { hopelessLine, RECHECK_MS, refusalOf } from './forecast.js'
import type { Group, Line, Member } from './line.js'
import { isAwaited, isReservedAgainst, Lines } from './lines.js'
import { OverrideWatcher } from './override-watcher.js'
import { answerOf, questionOf } from './pacing.js'
import { RemoteAsk } from './remote-ask.js'
import { recordRefusals, reserve } from './reservations.js'
import { Roster } from './roster.js'
import { SlotSharing, slotPollMs } from './slot-sharing.js'
import { setWaitTimer } from './wait-timers.js'
import type { Waiter } from './waiter.js'

function neverFits({ cost, capacity, rule }: Ask): boolean {
  return cost > capacity && !rule.shadow
}

/**
 * Serves the waiting calls of one limiter in turn. Only a call at the front of its lines asks the store.
 * If it is refused it reserves the lines that refused it and sleeps, and later calls are parked behind it.
 */
export class Scheduler<S> implements WaitListener {
  private readonly lines = new Lines()
  private readonly roster: Roster<S>
  private readonly asks = new Set<RemoteAsk<S>>()
  private readonly toWake: Member[] = []
  private readonly watcher: OverrideWatcher<S> | undefined
  private readonly sharing: SlotSharing | undefined
  /** How long the last admission by a remote store took. */
  private roundTripMs = 0
  private calls = 0
  private deferring = 0
  private serving = false

  constructor(
    private readonly core: LimiterCore<S>,
    maxWaiting: number,
  ) {
    this.roster = new Roster(core, this.lines, maxWaiting, (waiters, reason) => this.cancel(waiters, reason))
    core.listen(this)
    this.sharing = core.remote ? new SlotSharing() : undefined
    this.watcher =
      core.overrides && new OverrideWatcher(core.overrides, this.roster, () => this.restartOutdated())
  }

  /** Takes a call, and sooner or later ends it through one of its own methods. */
  enter(waiter: Waiter<S>, cost: unknown): void {
    waiter.order = ++this.calls
    this.start(waiter, cost, waiter.policy.hasCallbacks ? new CallbackCache(waiter.subject) : undefined)
    if (waiter.state !== 'ended') {
      this.roster.add(waiter)
      this.watcher?.start()
    }
    this.serve()
  }

  /**
   * Refunds the decision that a call replaces, and then takes the call. Other calls are woken only after
   * that, so that they don't get what it has just given back.
   */
  reenter(waiter: Waiter<S>, replaced: LimiterDecision): void {
    const enter = () => {
      this.deferring--
      this.enter(waiter, undefined)
      if (this.deferring === 0) this.wakeAll()
    }
    const refund = LimiterDecision.settleTo(replaced, REFUND_ALL)
    this.deferring++
    if (refund === undefined) enter()
    else refund.then(enter, enter)
  }

  /** Ends calls whose callers have lost interest. They fail with `reason`, and have cost nothing. */
  cancel(waiters: readonly Waiter<S>[], reason: unknown): void {
    this.serve(() => {
      for (const waiter of waiters) this.roster.abandon(waiter, reason)
    })
  }

  /** Lets a parked call ask out of turn. */
  askNow(waiter: Waiter<S>): void {
    this.serve(() => this.ask(waiter))
  }

  /** Ends a call with a refusal that it has got from the store by other means. */
  refuse(waiter: Waiter<S>, checks: readonly Check[]): void {
    this.serve(() => this.roster.giveUp(waiter, 'too-long', checks))
  }

  refunded(rule: CompiledRule, key: string): void {
    this.sharing?.released(rule, key)
    if (this.lines.empty) return
    this.reopen(this.lines.find(rule, key, false))
    this.reopen(this.lines.find(rule, key, true))
  }

  close(): Promise<unknown> | undefined {
    this.serve(() => {
      for (const waiter of this.roster.all()) this.roster.giveUp(waiter, 'closed')
    })
    const pending = [...Array.from(this.asks, (ask) => ask.ended), ...this.roster.refunds]
    return pending.length === 0 ? undefined : Promise.all(pending)
  }

  /** Brings every call's deadline forward to now. One that nothing has refused yet still gets its answer. */
  expireAll(): void {
    const waiters = this.roster.all()
    for (const waiter of waiters) waiter.deadlineAt = Date.now()
    for (const waiter of waiters) this.expire(waiter)
  }

  private reopen(line: Line | undefined): void {
    if (line === undefined) return
    line.refunds++
    line.lastRefusal = undefined
    if (line.reservation === undefined) return
    line.reservation.certain = false
    this.wakeSoon(line.reservation.waiter)
  }

  private start(waiter: Waiter<S>, cost: unknown, cache: CallbackCache<S> | undefined): void {
    try {
      const checks = resolveAsks(waiter.policy, waiter.subject, cost, cache)
      const pending = cache?.takePending() ?? this.core.overrides?.source.ready()
      if (pending !== undefined) {
        this.startAfter(pending, waiter, cost, cache)
        return
      }
      this.place(waiter, checks)
    } catch (error) {
      this.roster.fail(waiter, error)
    }
  }

  /**
   * Gives a call its checks, under the overrides, and its turn.
   *
   * @param coded with the code's limits. A call that starts again has those of its first start.
   */
  private place(waiter: Waiter<S>, coded?: Ask[]): void {
    const checks = this.watcher?.apply(waiter, coded) ?? coded!
    if (typeof checks === 'number') {
      this.roster.block(waiter, checks)
      return
    }
    waiter.checks = waiter.adapt?.(checks, this.core) ?? checks
    // Where nobody waits, a local store decides before a line could matter.
    if (this.core.remote || !this.lines.empty) this.noteSharing(this.lines.join(waiter))
    if (waiter.group === undefined || checks.some(neverFits)) this.ask(waiter)
    else this.advance(waiter)
  }

  /** A call that took a line for its own limit may have more to reserve, once others need that line too. */
  private noteSharing({ lines }: Group): void {
    for (const line of lines) {
      if (line === undefined || line.shared || line.groups === 1) continue
      line.shared = true
      const holder = line.reservation?.waiter
      if (holder !== undefined && holder.refusals!.length > 1) this.wakeSoon(holder)
    }
  }

  /** Starts again, in their old order, the calls whose limits have changed. All leave their lines first. */
  private restartOutdated(): void {
    const outdated = this.roster.all().filter((waiter) => this.watcher!.isOutdated(waiter))
    this.serve(() => {
      for (const waiter of outdated) this.roster.startOver(waiter)
      for (const waiter of outdated.sort((a, b) => b.priority - a.priority || a.order - b.order)) {
        try {
          if (waiter.state === 'starting') this.place(waiter)
        } catch (error) {
          this.roster.fail(waiter, error)
        }
      }
    })
  }

  private startAfter(pending: Promise<unknown>, ...call: Parameters<Scheduler<S>['start']>): void {
    const [waiter] = call
    pending.then(
      () => waiter.state === 'starting' && this.serve(() => this.start(...call)),
      (error) => this.roster.fail(waiter, error),
    )
  }

  /** Runs `step`, and then moves every call that can move. The user's code may come back here meanwhile. */
  private serve(step?: () => void): void {
    const isOutermost = !this.serving
    this.serving = true
    try {
      step?.()
      while (isOutermost) {
        const first = this.lines.takeChanged()
        if (first === undefined) break
        this.advance(first as Waiter<S>)
      }
    } finally {
      this.serving = !isOutermost
    }
  }

  private wake(member: Member): void {
    if (member.state === 'sleeping') this.serve(() => this.advance(member as Waiter<S>))
  }

  /** The user's code runs when a call is admitted, which must not be in the middle of a settlement. */
  private wakeSoon(member: Member): void {
    if (this.toWake.push(member) === 1) Promise.resolve().then(this.wakeAll)
  }

  private readonly wakeAll = (): void => {
    if (this.deferring > 0) return
    for (const member of this.toWake.splice(0)) this.wake(member)
  }

  /** Lets a call ask the store, or parks it in the line that keeps it from that. */
  private advance(waiter: Waiter<S>): void {
    const from = waiter.parkedIn
    const line = this.lines.blocking(waiter)
    if (line === undefined) {
      const hopeless = from !== undefined && waiter.deadlineAt !== undefined && hopelessLine(waiter)
      if (hopeless) this.roster.giveUp(waiter, 'too-long', hopeless)
      else this.ask(waiter)
    } else if (line !== from) {
      this.park(waiter, line)
      if (from !== undefined && waiter.parkedIn === line) this.lines.follow(waiter, from, line)
    }
  }

  private park(waiter: Waiter<S>, line: Line): void {
    this.lines.unpark(waiter)
    if (isAwaited(line, waiter)) this.roster.count(waiter, line)
    else if (waiter.state === 'starting' && this.roster.isOverloaded) this.roster.giveUp(waiter, 'full', line)
    if (waiter.state === 'ended') return
    waiter.stopTimer()
    this.lines.releaseAll(waiter)
    this.lines.park(waiter, line)
    this.watchDeadline(waiter)
  }

  private ask(waiter: Waiter<S>): void {
    // An abort listener that came before ours may have set this call in motion.
    if (waiter.signal?.aborted) {
      this.roster.abandon(waiter, waiter.signal.reason)
      return
    }
    if (this.watcher?.isOutdated(waiter)) {
      this.restartOutdated()
      return
    }
    this.lines.unpark(waiter)
    waiter.stopTimer()
    const asked = questionOf(waiter, this.roundTripMs)
    try {
      if (this.holdsBack(waiter, asked)) return
      waiter.state = 'asking'
      const answers = this.core.ask(asked, 'consume')
      const merge = (given: readonly Answer[]) => asked.map((ask, index) => checkOf(ask, given[index]!))
      if (isPromise(answers)) this.hearLater(waiter, asked, answers.then(merge))
      else this.hear(waiter, asked, merge(answers), false)
    } catch (error) {
      this.roster.fail(waiter, error)
    }
  }

  /** Puts a call to sleep, in place of asking, while the slot that it would take is left to other processes. */
  private holdsBack(waiter: Waiter<S>, asked: readonly Ask[]): boolean {
    if (this.sharing === undefined || waiter.asksAtOnce || asked.some(neverFits)) return false
    // A call that can't wait for the slot takes it, whether it lacks a place in the queue or the time.
    if (!waiter.counted && this.roster.isFull) return false
    for (const [index, check] of asked.entries()) {
      const line = waiter.group!.lines[index]
      const holdMs = line === undefined ? 0 : this.sharing.holdBackMs(check)
      if (line === undefined || holdMs === 0 || holdMs >= waiter.timeLeftMs) continue
      if (line.reservation?.waiter !== waiter) {
        // A call that waits for another rule must not come to reserve this one.
        if (waiter.state === 'sleeping') continue
        const now = this.core.clock()
        const held = asked.map((each) =>
          refusalOf(each, each === check ? 'limit' : undefined, now, SLOT_RETRY_MS),
        )
        recordRefusals(waiter, held, false)
      }
      if (this.roster.count(waiter, line)) this.sleep(waiter, holdMs)
      return true
    }
    return false
  }

  private async hearLater(
    waiter: Waiter<S>,
    questions: readonly Ask[],
    answered: Promise<Check[]>,
  ): Promise<void> {
    const ask = new RemoteAsk(this.lines, waiter, questions)
    this.asks.add(ask)
    const askedAt = Date.now()
    try {
      const asked = await ask.hear(answered)
      if (!asked.some(refuses)) this.roundTripMs = Math.max(Date.now() - askedAt, 0)
      // Behind a backlog the answer can take long, and the client may have been blocked meanwhile.
      const blockedMs = waiter.state === 'asking' ? this.watcher?.blockedMs(waiter) : undefined
      if (blockedMs !== undefined) this.roster.block(waiter, blockedMs)
      if (waiter.state === 'ended') {
        // The questions that are already out don't wait for the refund, or many refunds would take a round trip each.
        ask.passTurn()
        // This one ends only after it, or the next call would be refused for this one's charge.
        await this.roster.refund(waiter, asked)
      } else this.serve(() => this.hear(waiter, questions, asked, ask.isOutdated(asked)))
    } catch (error) {
      this.roster.fail(waiter, error)
    }
    this.asks.delete(ask)
    this.serve(() => ask.end())
  }

  /** @param isOutdated whether something was given back while the store was answering */
  private hear(
    waiter: Waiter<S>,
    questions: readonly Ask[],
    asked: readonly Check[],
    isOutdated: boolean,
  ): void {
    this.sharing?.heard(questions, asked)
    if (!asked.some(refuses)) {
      this.roster.admit(waiter, asked)
      return
    }
    const checks = answerOf(asked, waiter)
    if (checks.some((check) => refuses(check) && !waiter.waitsOut(check))) {
      this.roster.giveUp(waiter, 'refused', checks)
      return
    }

    if (waiter.group === undefined) this.lines.join(waiter)
    const refusals = recordRefusals(waiter, checks, isOutdated)
    const longest = refusals[0]!
    const { timeLeftMs } = waiter
    // Any refusal means a wait of at least a millisecond.
    const certainMs = refusals.find(({ certain }) => certain)?.check.retryAfterMs ?? 0
    const taken = refusals.find(
      ({ line, readyAt }) => readyAt === longest.readyAt && isReservedAgainst(line, waiter),
    )
    if (Math.max(certainMs, 1) > timeLeftMs) {
      this.roster.giveUp(waiter, waiter.counted && timeLeftMs <= 0 ? 'timeout' : 'too-long', checks)
    } else if (taken !== undefined) this.park(waiter, taken.line)
    else if (this.roster.count(waiter, longest.line, checks)) {
      this.sleep(waiter, Math.min(this.retryMsOf(waiter, asked), RECHECK_MS))
      if (isOutdated) this.wakeSoon(waiter)
    }
  }

  private retryMsOf(waiter: Waiter<S>, asked: readonly Check[]): number {
    return asked.reduce((most, check, index) => {
      if (!refuses(check)) return most
      const polls = this.sharing && check.rule.holdsSlots && check.reason === 'limit' && !check.degraded
      return Math.max(most, polls ? slotPollMs(waiter.group!.lines[index]!.peers.size) : check.retryAfterMs)
    }, 0)
  }

  private sleep(waiter: Waiter<S>, sleepMs: number): void {
    const refusals = waiter.refusals!
    waiter.state = 'sleeping'
    this.watchDeadline(waiter)
    waiter.timer = setWaitTimer(() => this.wake(waiter), sleepMs)
    for (const displaced of reserve(this.lines, waiter)) {
      if (displaced.waiter.state === 'sleeping') this.park(displaced.waiter as Waiter<S>, displaced.line)
    }
    // The calls behind it waited for an answer until now, and from now on for capacity.
    for (const { line } of refusals) {
      line.uncounted?.forEach((behind) => {
        if (isReservedAgainst(line, behind)) this.roster.count(behind as Waiter<S>, line)
      })
    }
  }

  private watchDeadline(waiter: Waiter<S>): void {
    if (waiter.deadlineAt !== undefined && waiter.deadlineTimer === undefined) this.setDeadlineTimer(waiter)
  }

  private setDeadlineTimer(waiter: Waiter<S>): void {
    const { timeLeftMs } = waiter
    const onTime = () => (timeLeftMs > MAX_TIMER_MS ? this.setDeadlineTimer(waiter) : this.expire(waiter))
    waiter.deadlineTimer = setWaitTimer(onTime, Math.min(Math.max(timeLeftMs, 0), MAX_TIMER_MS))
  }

  private expire(waiter: Waiter<S>): void {
    // A timer may fire a little before the clock gets there.
    waiter.deadlineAt = Math.min(waiter.deadlineAt!, Date.now())
    if (!waiter.counted) {
      // Nothing has refused it yet, so it is still owed one answer from the store.
      if (waiter.state !== 'parked') return
      this.lines.unpark(waiter)
      this.serve(() => this.advance(waiter))
      return
    }
    // A turn that comes at the very deadline is in time, whichever of the two timers fires first.
    for (const line of waiter.group!.lines) {
      const holder = line?.reservation?.waiter
      if (holder !== undefined && holder.refusals![0]!.readyAt <= Date.now()) this.wake(holder)
    }
    // A call that is asking gets its answer. Under overload the first call is always nearly out of time, so if
    // each gave up while the store admitted it, none would ever start.
    if (waiter.counted && waiter.state !== 'asking') this.serve(() => this.roster.giveUp(waiter, 'timeout'))
  }
}
