// A key's state says how many of its concurrency slots are taken, but not by whom. A lease records how
// many of them one limiter holds (in `used`), so that they can be freed if that limiter's thread dies.
// It has a row of its own, which changes in the same transaction as the key's state, so the two agree.
import { type AdjustOp, type Ask, BANNED } from '@weirkit/core/internal'
import type { Entry } from './entry.js'

/** Higher than any key's, so that a lease is the last thing that a full table evicts. */
const LEASE_EVICTION_PRIORITY = BANNED + 1

let lastLeaseId = 0

/** Adds the slots that `ask` has just taken to a lease, and returns the lease's id. */
export function addToLease(lease: Entry, ask: Ask, generation: number, endsAt: number): number {
  // A different generation means that the key was reset, so the slots leased before no longer count.
  if (lease.used === 0 || lease.leaseGeneration !== generation) {
    lastLeaseId = (lastLeaseId % 2 ** 30) + 1
    lease.leaseId = lastLeaseId
    lease.leaseGeneration = generation
    lease.leaseRule = ask.rule.index
    lease.used = 0
    // The row must outlive the lease, since whoever frees the slots has to read it.
    lease.expiresAt = Infinity
    lease.evictionPriority = LEASE_EVICTION_PRIORITY
  }
  lease.used += ask.cost
  lease.leaseEndsAt = endsAt
  return lease.leaseId
}

/** Changes the amount that a lease holds, and ends it when nothing is left. Returns the change to make to its key. */
export function adjustLease(lease: Entry, op: AdjustOp): AdjustOp {
  // Slots that were freed when their lease ran out may be somebody else's by now.
  if (lease.used === 0 || lease.leaseId !== op.leaseId) return { ...op, delta: 0 }
  lease.used += op.delta
  if (lease.used <= 0) lease.clear()
  return op
}
