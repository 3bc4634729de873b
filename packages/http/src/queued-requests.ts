import { type Check, isReported, LimiterDecision } from '@weirkit/core/internal'
import { backgroundTimer } from '@weirkit/core/internal/runtime'

const queuesOf = (decision: LimiterDecision) =>
  LimiterDecision.checksOf(decision).filter((check) => check.rule.queues && isReported(check))

const idOf = ({ rule, key }: Check) => `${rule.index}:${key}`

/**
 * The requests that wait in this process for their turn in a leaky bucket.
 *
 * A request that meets `limiter.cost(n)` has already had its turn, and the store would send it to the
 * back of the queue again. It needn't wait for the requests that are still behind it.
 */
export class QueuedRequests {
  /** The amount that waits, by rule and key. */
  private readonly amounts = new Map<string, number>()

  /** Notes a request's first decision, until its delay is over. */
  add(decision: LimiterDecision): void {
    for (const check of queuesOf(decision)) {
      this.change(check, check.cost)
      backgroundTimer(() => this.change(check, -check.cost), decision.delayMs)
    }
  }

  /** The delay of a request whose `first` decision has been replaced by `second`. */
  delayOf(first: LimiterDecision, second: LimiterDecision): number {
    const delays = queuesOf(second).map((check) => {
      const paid = queuesOf(first).find(({ rule }) => rule === check.rule)?.cost ?? 0
      if (paid === 0) return check.delayMs
      if (paid >= check.cost) return 0
      const behind = this.amounts.get(idOf(check)) ?? 0
      return check.delayMs - Math.floor((behind * check.rule.spec.windowMs) / check.limit)
    })
    return Math.max(0, ...delays)
  }

  private change(check: Check, delta: number): void {
    const amount = (this.amounts.get(idOf(check)) ?? 0) + delta
    if (amount > 0) this.amounts.set(idOf(check), amount)
    else this.amounts.delete(idOf(check))
  }
}
