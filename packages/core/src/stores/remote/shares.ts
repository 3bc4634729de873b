import { UNIT } from '../../engine/amounts.js'
import { Check } from '../../engine/check.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'

/** One replica's part of an amount: rounded up to whole units, but never more than all of it. */
export function shareOf(amount: number, replicas: number): number {
  if (amount <= 0) return Math.ceil(amount / replicas)
  return Math.min(amount, Math.ceil(amount / (UNIT * replicas)) * UNIT)
}

/** The same key and cost as `check`, under `rule` and one replica's part of the limit. */
export function shareCheck(check: Check, rule: CompiledRule, replicas: number, leastCapacity = 0): Check {
  const capacity = Math.max(shareOf(check.capacity, replicas), leastCapacity)
  return new Check(rule, check.key, shareOf(check.limit, replicas), capacity, check.cost)
}
