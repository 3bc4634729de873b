import { MAX_LIMIT, UNIT } from './engine/amounts.js'
import { Check, refuses } from './engine/check.js'
import type { Clock } from './runtime/clock.js'
import { ignore } from './runtime/promises.js'
import { Warnings } from './runtime/warnings.js'
import { type MemoryConnection, MemoryStore } from './stores/memory/store.js'

const MAX_KEYS = 100_000

/**
 * Spaces out calls that are decided again, at a new cost, after they have waited their turn in a leaky
 * bucket. The store would send each to the back of its queue. Here it only waits for those that this
 * process started just before it, in a bucket of the same rate that never overflows.
 */
export class Pacer {
  private readonly memory: MemoryConnection

  constructor(clock: Clock) {
    this.memory = new MemoryStore(MAX_KEYS).connect({
      clock,
      whenDown: 'local',
      warnings: new Warnings(ignore),
    })
  }

  /** Rewrites the delay of each check whose rule had already queued the call in `earlier`. */
  pace(checks: readonly Check[], earlier: readonly Check[]): void {
    if (checks.some(refuses)) return
    for (const check of checks) {
      if (!check.rule.queues || !earlier.some(({ rule, cost }) => rule === check.rule && cost > 0)) continue
      const turn = new Check(check.rule, check.key, check.limit, MAX_LIMIT * UNIT, check.cost)
      this.memory.decide([turn], false)
      check.delayMs = turn.delayMs
    }
  }

  close(): void {
    this.memory.close()
  }
}
