// A leaky bucket admits a call at once and tells it how long to hold back. Such a call could no longer be
// overtaken or called off, and other rules would count it long before it starts. So a waiting call asks with
// a capacity that only fits when its delay is over, or nearly.
import type { Ask, Check } from '../engine/op.js'
import type { Waiter } from './waiter.js'

/** How long before its start a call may be admitted. Without this, each late timer would be time lost. */
export const LEAD_MS: number = 20
/** A remote store needs more: one round trip finds how much room there is, a second fills it, and one is spare. */
const ROUND_TRIPS_OF_LEAD = 3
const LONGEST_LEAD_MS = 1000

/** Whether the rule's count depends on when a call is charged. */
function isRate({ rule, cost }: Ask): boolean {
  return cost > 0 && !rule.shadow && !rule.holdsSlots
}

function isPaced(check: Ask): boolean {
  return check.rule.queues && isRate(check) && check.cost <= check.capacity
}

/** The checks to send for one attempt of a call. */
export function questionOf<S>(waiter: Waiter<S>, roundTripMs: number): Ask[] {
  const { checks } = waiter
  if (!checks.some(isPaced) || !waiter.paces) return checks.map((check) => ({ ...check }))
  const tripsMs = ROUND_TRIPS_OF_LEAD * roundTripMs
  // Under overload every call is nearly out of time when its turn comes. With no lead they would ask one by one.
  const spareMs = Math.max(waiter.timeLeftMs, Math.min(tripsMs, waiter.maxWaitMs))
  const fullLeadMs = Math.min(LEAD_MS + tripsMs, LONGEST_LEAD_MS, spareMs)
  return checks.map((check) => {
    if (!isPaced(check)) return { ...check }
    const { rule, key, limit, capacity, cost } = check
    // Another rate would be charged too early by the lead, and so be exceeded by that much.
    const leadMs = checks.filter(isRate).length > 1 ? 0 : fullLeadMs
    const lead = Math.floor((limit * leadMs) / rule.spec.windowMs)
    return { rule, key, limit, capacity: Math.min(cost + lead, capacity), cost }
  })
}

/** How long before the call's start a check of `questionOf` fits. */
function leadOf<S>(asked: Check, waiter: Waiter<S>): number {
  if (!isPaced(asked) || !waiter.paces || asked.reason !== 'limit') return 0
  return Math.floor(((asked.capacity - asked.cost) * asked.rule.spec.windowMs) / asked.limit)
}

/** The amount that further calls are sure to find free, going by this answer. */
export function roomAfter<S>(asked: Check, waiter: Waiter<S>): number {
  if (asked.reason !== undefined) return 0
  return isPaced(asked) && waiter.paces ? asked.available - asked.cost : asked.available
}

/** The store's answers to `questionOf`, in terms of the rules' real capacities. */
export function answerOf<S>(asked: readonly Check[], waiter: Waiter<S>): readonly Check[] {
  if (!waiter.paces || !asked.some(isPaced)) return asked
  return asked.map((check, index) => {
    if (!isPaced(check)) return check
    const real = waiter.checks[index]!
    const hidden = real.capacity - check.capacity
    const leadMs = leadOf(check, waiter)
    const available = check.available + (check.reason === undefined || check.reason === 'limit' ? hidden : 0)
    const { retryAfterMs, resetAt } = check
    return {
      ...check,
      capacity: real.capacity,
      available,
      retryAfterMs: retryAfterMs + leadMs,
      resetAt: resetAt + leadMs,
    }
  })
}
