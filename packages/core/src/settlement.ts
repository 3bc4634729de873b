import { amountOf, checkCost } from './engine/amounts.js'
import type { Adjustment, Check } from './engine/check.js'
import { codedError, show } from './errors.js'
import { isRecord } from './options/checks.js'
import type { CompiledRule } from './rules/compiled-rule.js'
import { type Policy, rulesNamed } from './rules/policy.js'
import type { StoreConnection } from './stores/store.js'

/** Gives the amount that a rule should stand charged, or `undefined` to leave it open. */
export type FinalAmounts = (rule: CompiledRule) => number | undefined

export const REFUND_ALL: FinalAmounts = () => 0
export const RELEASE_SLOTS: FinalAmounts = (rule) => (rule.holdsSlots ? 0 : undefined)

/** Reads the argument of `Decision.settle`. It throws before anything is settled. */
export function parseSettlement(actual: unknown, policy: Policy, checks: readonly Check[]): FinalAmounts {
  if (isRecord(actual)) {
    const amounts = new Map(Object.entries(actual).map(([name, cost]) => [name, amountOf(checkCost(cost))]))
    const rules = policy.rules.filter((rule) => rule.ceilingOf === undefined)
    for (const name of amounts.keys()) rulesNamed(rules, name)
    return (rule) => amounts.get(rule.name)
  }

  const amount = amountOf(checkCost(actual))
  if (amount === 0) return REFUND_ALL
  const own = checks.find((check) => check.rule.cost !== undefined)?.rule.name
  if (own !== undefined) {
    throw codedError(
      'WEIRKIT_AMBIGUOUS_SETTLE',
      `settle(${actual}) is ambiguous, because rule ${show(own)} has a cost of its own. Give amounts by rule name: settle({ ${show(own)}: ${actual} }).`,
    )
  }
  // A call takes one slot whatever it costs.
  return (rule) => (rule.holdsSlots ? undefined : amount)
}

/**
 * Brings the charges of an admitted call to `amounts`, in one call to the store. A `provisional`
 * change leaves the rule open, for the user's own settlement to override.
 */
export function settle(
  store: Pick<StoreConnection, 'adjust'>,
  checks: readonly Check[],
  amounts: FinalAmounts,
  provisional: boolean,
): void | Promise<void> {
  const adjustments: Adjustment[] = []
  for (const check of checks) {
    const { rule } = check
    const amount = amounts(rule.ceilingOf ?? rule)
    // A shadow rule that would have refused was not charged.
    if (amount === undefined || check.reason !== undefined) continue
    // Slots can be given back after they were settled, but not taken again after that.
    const open = rule.holdsSlots
      ? check.charged > 0 && (!check.settled || amounts === RELEASE_SLOTS)
      : !check.settled
    if (!open) continue

    const delta = amount - check.charged
    check.charged = amount
    check.settled = !provisional
    if (delta !== 0) adjustments.push({ check, delta })
  }
  if (adjustments.length > 0) return store.adjust(adjustments)
}
