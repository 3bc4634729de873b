import type { Check } from '@weirkit/core/internal'
import type { Adjustment } from '@weirkit/core/internal/stores'

/** The concurrency slots that one worker holds, so that they can be freed when it is gone. */
export class HeldSlots {
  /** For each count, a check that was charged, and the sum that is held. */
  private readonly counts = new Map<string, { check: Check; amount: number }>()

  /** Notes a change to what `check` holds. Returns it, cut to what the worker has left to give back. */
  change(check: Check, delta: number): number {
    const id = `${check.rule.index}:${check.generation}:${check.key}`
    const before = this.counts.get(id)?.amount ?? 0
    const amount = Math.max(before + delta, 0)
    if (amount > 0) this.counts.set(id, { check, amount })
    else this.counts.delete(id)
    return amount - before
  }

  /** Forgets all slots, and returns the refunds that free them. */
  releaseAll(): Adjustment[] {
    const refunds = Array.from(this.counts.values(), ({ check, amount }) => ({ check, delta: -amount }))
    this.counts.clear()
    return refunds
  }
}
