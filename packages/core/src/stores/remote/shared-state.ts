import { BatchQueue } from './batch-queue.js'
import type { Breaker } from './breaker.js'
import { Fallback } from './fallback.js'
import { LeaseRenewer } from './lease-renewer.js'
import { RefusalCache } from './refusal-cache.js'
import type { StoreReporter } from './reporter.js'
import type { Transport } from './transport.js'

/** What the limiters of one remote store share. */
export class SharedState {
  readonly queue: BatchQueue
  readonly fallback: Fallback
  readonly leases: LeaseRenewer
  readonly refusals: RefusalCache | undefined
  pendingDecisions = 0
  /** Whether every partition is up, and the epoch ms at which that last changed. */
  up = true
  healthChangedAt: number = Date.now()
  /** One for each open limiter. */
  private readonly announcers = new Set<StoreReporter>()

  constructor(
    readonly transport: Transport,
    timeoutMs: number,
    replicas: number,
  ) {
    this.queue = new BatchQueue(transport, timeoutMs, () => this.updateHealth())
    this.fallback = new Fallback(replicas)
    this.leases = new LeaseRenewer(this.fallback)
    this.refusals = transport.cachesRefusals ? new RefusalCache() : undefined
  }

  /** The breaker of the partition that has `key`, if that is down. */
  outageFor(key: string): Breaker | undefined {
    return this.up ? undefined : this.queue.outage(this.transport.partitionOf(key))
  }

  addLimiter(reporter: StoreReporter): void {
    if (this.announcers.size === 0) this.fallback.start()
    this.announcers.add(reporter)
    if (!this.up) reporter.down(this.queue.outage()?.cause)
  }

  /** Background work stops with the last limiter. Another may still be added later. */
  removeLimiter(reporter: StoreReporter): void {
    if (!this.announcers.delete(reporter) || this.announcers.size > 0) return
    this.fallback.stop()
    this.leases.stop()
    this.queue.forgetOutages()
    this.updateHealth()
  }

  private updateHealth(): void {
    const outage = this.queue.outage()
    if (this.up === (outage === undefined)) return
    this.up = outage === undefined
    this.healthChangedAt = Date.now()
    for (const reporter of [...this.announcers]) {
      if (outage === undefined) reporter.recovered()
      else reporter.down(outage.cause)
    }
  }
}
