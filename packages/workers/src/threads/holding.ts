// A holding is one limiter's part of a key's concurrency slots. It has a row of its own, which changes
// in the same transaction as the count, so the two always agree. It borrows the fields of a `State`:
//
//   used   the amount held            epoch  changes whenever it starts from nothing
//   carry  the epoch of the count     limit  the number of the rule
//   at     when the lease ends
import { BANNED, type Check, type State } from '@weirkit/core/internal/stores'

/** Above any key's, so that a holding is the last thing that a full table gives up. */
const HOLDING_PRESSURE = BANNED + 1

let lastEpoch = 0

/** Adds slots that `check` has just been charged, and gives it the receipt. */
export function hold(holding: State, check: Check, amount: number, leaseEndsAt: number): void {
  // If the count was reset, what was held before is no longer part of it.
  if (holding.used === 0 || holding.carry !== check.generation) {
    lastEpoch = (lastEpoch % 2 ** 30) + 1
    holding.generation = lastEpoch
    holding.used = 0
    holding.carry = check.generation
    holding.limit = check.rule.index
    holding.expiresAt = Infinity
    holding.evictionPriority = HOLDING_PRESSURE
  }
  holding.used += amount
  holding.at = leaseEndsAt
  // Slots are not tied to a time, so this half of the receipt is free for the purpose.
  check.chargedAt = holding.generation
}

/** Whether the slots of `check` are still in `holding`, and were not freed when a lease ran out. */
export function includes(holding: State, check: Check): boolean {
  return holding.used > 0 && holding.generation === check.chargedAt
}

export function changeHeld(holding: State, delta: number): void {
  holding.used += delta
  if (holding.used <= 0) holding.clear()
}
