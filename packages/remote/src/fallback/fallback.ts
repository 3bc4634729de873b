import {
  type AdjustOp,
  type Answer,
  type Ask,
  adjustOp,
  type DecideOp,
  ignore,
  isRefusal,
  onlyReads,
  type RuleSpec,
} from '@weirkit/core/internal'
import {
  type Call,
  callOf,
  type Failure,
  type Layer,
  type RemoteOp,
  type RemoteResult,
  wasCharged,
  whenDownOf,
} from '../layer.js'
import type { Leases } from '../leases.js'
import type { Fleets } from './fleet.js'
import { type LocalAnswer, type LocalCharge, LocalCounts } from './local-counts.js'

/** The wait that a refusal as `'unavailable'` suggests. */
const UNAVAILABLE_RETRY_MS = 1000

/** What a call stands charged under one rule, when it was decided without the store. It is `Charge.local`. */
interface DegradedCharge {
  amount: number
  readonly charges: readonly LocalCharge[]
  /** The store's answer, if it has charged the call after all. */
  stored: Answer | undefined
}

/** Answers the decisions that the store doesn't, as each rule's `whenDown` says. */
export class Fallback implements Layer {
  private readonly counts: LocalCounts

  constructor(
    private readonly inner: Leases,
    private readonly fleets: Fleets,
  ) {
    this.counts = new LocalCounts(fleets, (ask) => inner.heldBy(ask))
  }

  /** Returns the rule's `index`. */
  open(spec: RuleSpec): number {
    const index = this.counts.open(spec)
    this.fleets.open(spec, index)
    return index
  }

  stop(): void {
    this.counts.stop()
  }

  run(op: RemoteOp, call: Call): Promise<RemoteResult> {
    if (op.kind === 'decide') {
      return this.inner.run(op, call).then(
        (answers) => {
          this.counts.mirror(op.asks, answers as Answer[], call)
          this.fleets.noteAnswered(op, answers as Answer[], call)
          return answers
        },
        (failure: Failure) => this.standIn(op, call, failure),
      )
    }
    if (op.kind === 'adjust') return this.adjust(op, call)
    if (!('key' in op) || op.kind === 'renew' || onlyReads(op)) return this.inner.run(op, call)
    return this.inner.run(op, call).then(() => void this.counts.follow(op, call))
  }

  /** Each charge is settled where it was made. */
  private adjust(op: AdjustOp, call: Call): Promise<RemoteResult> {
    const local = op.local as DegradedCharge | undefined
    if (local === undefined) {
      if (whenDownOf(op, call) === 'local') this.counts.follow(op, call)
      return this.inner.run(op, call)
    }
    local.amount = op.cost + op.delta
    this.counts.adjust(local.charges, op, call)
    return local.stored
      ? this.inner.run(adjustOp(op, local.stored, op.cost, local.amount), call)
      : Promise.resolve(undefined)
  }

  private standIn(op: DecideOp, call: Call, failure: Failure): Answer[] {
    const { reporter } = call.caller!
    if (failure.kind === 'split') throw failure
    if (failure.kind === 'set-up') {
      // The caller gets no decision, so a charge that is made after all is given back.
      const given = op.asks.map(() => ({ local: { amount: 0, charges: [], stored: undefined } }))
      failure.late?.then((stored) => this.reconcile(op, stored, given, call))
      throw reporter.setUpWrongly(failure.cause)
    }
    // A client can cause an overload at will, so deciding locally would hand it a second budget.
    const overloaded = failure.kind === 'overloaded'
    const decided = this.decideWithout(op, call, overloaded)
    const admitted = !isRefusal(
      op.asks,
      decided.map(({ answer }) => answer),
    )
    const answers = decided.map(({ answer, charges }, index) => {
      const amount = admitted && answer.reason === undefined ? op.asks[index]!.cost : 0
      return { ...answer, local: { amount, charges, stored: undefined } }
    })
    failure.late?.then((stored) => this.reconcile(op, stored, answers, call))
    if (overloaded) reporter.overloaded(failure.cause as number)
    // An outage has had its own warning.
    else if (failure.kind === 'outage') this.fleets.noteOutage(op.asks[0]!.rule)
    else reporter.degraded(failure.cause)
    return answers
  }

  private decideWithout({ asks, mode }: DecideOp, call: Call, overloaded: boolean): LocalAnswer[] {
    const now = this.counts.timeOf(call)
    const counted: Ask[] = []
    let refused = false
    const others = asks.map((ask) => {
      const whenDown = whenDownOf(ask, call)
      if (whenDown === 'local' && !overloaded) return void counted.push(ask)
      // A rule without a limit has nothing to deny.
      const answer = uncounted(ask, !overloaded && (whenDown === 'allow' || ask.capacity === Infinity), now)
      refused ||= answer.reason !== undefined && !ask.rule.shadow
      return { answer, charges: [] }
    })
    const local = this.counts.decide(
      { kind: 'decide', mode: refused ? 'refused-part' : mode, asks: counted },
      call,
    )
    return others.map((other) => other ?? local.shift()!)
  }

  /**
   * Deals with a charge that the store made for a call that had been answered without it. If that call was admitted,
   * the work was done: the charge stays, and is settled in the store from now on. Otherwise it is refunded.
   */
  private reconcile(
    op: DecideOp,
    result: RemoteResult,
    given: readonly { local: DegradedCharge }[],
    { caller }: Call,
  ): void {
    const stored = result as readonly Answer[] | undefined
    if (stored === undefined) return
    for (const [index, ask] of op.asks.entries()) {
      if (!wasCharged(op, stored, index)) continue
      const answer = stored[index]!
      const { local } = given[index]!
      local.stored = answer
      if (local.amount === ask.cost) continue
      this.inner
        .run(adjustOp(ask, answer, ask.cost, local.amount), callOf(caller, false, answer.chargedAt))
        .catch(ignore)
    }
  }
}

/** Passes or refuses an ask without counting. A cost that could never fit needs no store to refuse it. */
function uncounted({ cost, capacity }: Ask, passes: boolean, now: number): Answer {
  const reason = cost > capacity ? 'too-costly' : passes ? undefined : 'unavailable'
  const waitMs = reason === 'unavailable' ? UNAVAILABLE_RETRY_MS : 0
  return {
    reason,
    available: passes ? capacity : 0,
    decidedAt: now,
    resetAt: now + waitMs,
    retryAfterMs: reason === 'too-costly' ? Infinity : waitMs,
    delayMs: 0,
    degraded: true,
    chargedAt: now,
    generation: 0,
  }
}
