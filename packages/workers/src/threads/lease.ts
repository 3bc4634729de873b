// A key's state says how many of its concurrency slots are taken, but not by whom. A lease records how
// many of them one limiter holds (in `used`), so that they can be freed if that limiter's thread dies.
// It has a row of its own, which changes in the same transaction as the key's state, so the two agree.
import type { Check } from '@weirkit/core/internal'
import { BANNED } from '@weirkit/core/internal/stores'
import type { Entry } from './entry.js'

/** Higher than any key's, so that a lease is the last thing that a full table evicts. */
const LEASE_EVICTION_PRIORITY = BANNED + 1

let lastLeaseId = 0

/** Adds the slots that `check` has just taken to a lease, and notes on `check` which lease has them. */
export function addToLease(lease: Entry, check: Check, endsAt: number): void {
  // A different generation means that the key was reset, so the slots leased before no longer count.
  if (lease.used === 0 || lease.leaseGeneration !== check.generation) {
    lastLeaseId = (lastLeaseId % 2 ** 30) + 1
    lease.leaseId = lastLeaseId
    lease.leaseGeneration = check.generation
    lease.leaseRule = check.rule.index
    lease.used = 0
    // The row must outlive the lease, since whoever frees the slots has to read it.
    lease.expiresAt = Infinity
    lease.evictionPriority = LEASE_EVICTION_PRIORITY
  }
  lease.used += check.cost
  lease.leaseEndsAt = endsAt
  check.leaseId = lease.leaseId
}

/** Whether the slots of `check` are still in `lease`. They are not if it ran out, and they were freed. */
export function leaseHolds(lease: Entry, check: Check): boolean {
  return lease.used > 0 && lease.leaseId === check.leaseId
}

/** Changes the amount that a lease holds, and ends the lease when nothing is left. */
export function adjustLease(lease: Entry, delta: number): void {
  lease.used += delta
  if (lease.used <= 0) lease.clear()
}
