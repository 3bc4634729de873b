import { type AdjustOp, adjustOp } from '@weirkit/core/internal'

/** The concurrency slots that one worker holds, so that they can be freed when it is gone. */
export class HeldSlots {
  /** For each count, the latest change to it, and the sum that is held. */
  private readonly counts = new Map<string, { op: AdjustOp; amount: number }>()

  /** Notes a change to what the worker holds. Returns it, cut to what the worker has left to give back. */
  change(op: AdjustOp): AdjustOp {
    const id = `${op.rule.index}:${op.generation}:${op.key}`
    const before = this.counts.get(id)?.amount ?? 0
    const amount = Math.max(before + op.delta, 0)
    if (amount > 0) this.counts.set(id, { op, amount })
    else this.counts.delete(id)
    return { ...op, delta: amount - before }
  }

  /** Forgets all slots, and returns the refunds that free them. */
  releaseAll(): AdjustOp[] {
    const refunds = Array.from(this.counts.values(), ({ op, amount }) => adjustOp(op, op, amount, 0))
    this.counts.clear()
    return refunds
  }
}
