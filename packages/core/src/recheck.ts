// Further questions about a call that was admitted. They are asked under the keys and limits that it had then,
// since the user's functions may be slow, or give another key by now.
import { LimiterDecision } from './decision.js'
import { Check } from './engine/check.js'
import type { LimiterCore } from './limiter-core.js'
import { andThen, type MaybePromise } from './runtime/promises.js'
import type { FinalAmounts } from './settlement.js'

const atCost = ({ rule, key, limit, capacity }: Check, cost: number) =>
  new Check(rule, key, limit, capacity, cost)

/** Where the call's client stands now. It charges nothing. */
export function peekAgain<S>(core: LimiterCore<S>, decision: LimiterDecision): MaybePromise<LimiterDecision> {
  const checks = LimiterDecision.checksOf(decision).map((check) => atCost(check, 0))
  return andThen(core.store.decide(checks, true), () =>
    LimiterDecision.ofChecks(checks, undefined, core.clock),
  )
}

/**
 * Raises the call's charges to `amounts`, all or none, or gives the refusal if there is no room for that.
 * Settling would go into debt instead. A rule that has been settled is left as it is.
 */
export function raiseCharges<S>(
  core: LimiterCore<S>,
  decision: LimiterDecision,
  amounts: FinalAmounts,
): MaybePromise<LimiterDecision | undefined> {
  const shortfallOf = ({ rule, charged }: Check) => (amounts(rule.ceilingOf ?? rule) ?? 0) - charged
  const short = LimiterDecision.checksOf(decision).filter(
    (check) => check.reason === undefined && !check.settled && shortfallOf(check) > 0,
  )
  if (!decision.allowed || short.length === 0) return undefined
  const extras = short.map((check) => atCost(check, shortfallOf(check)))
  return andThen(core.store.decide(extras, false), () => {
    const answer = LimiterDecision.ofChecks(extras, undefined, core.clock)
    if (!answer.allowed) return answer
    for (const [index, check] of short.entries()) {
      const { reason, cost, generation, chargedAt } = extras[index]!
      // A shadow rule that would have refused was not charged.
      if (reason !== undefined) continue
      // A refund goes back to where the first charge was made.
      if (check.charged === 0) Object.assign(check, { generation, chargedAt })
      check.charged += cost
    }
    return undefined
  })
}
