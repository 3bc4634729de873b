import { UNIT } from '../../engine/amounts.js'
import { Check } from '../../engine/check.js'

/** One replica's part of an amount: rounded up to whole units, but never more than all of it. */
export function shareOf(amount: number, replicas: number): number {
  if (amount <= 0) return Math.ceil(amount / replicas)
  return Math.min(amount, Math.ceil(amount / (UNIT * replicas)) * UNIT)
}

/** The same question, and the same receipt, under one replica's part of the limit. */
export function sharedCheck(check: Check, replicas: number, leastCapacity = 0): Check {
  const capacity = Math.max(shareOf(check.capacity, replicas), leastCapacity)
  const shared = new Check(check.rule, check.key, shareOf(check.limit, replicas), capacity, check.cost)
  shared.chargedAt = check.chargedAt
  shared.generation = check.generation
  return shared
}
