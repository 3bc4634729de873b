import { invalidOption, type RawOptions, wholeNumber } from '../../options/checks.js'
import { parseDuration } from '../../options/duration.js'
import type { ConnectableStore, StoreContext } from '../store.js'
import { BatchQueue } from './batch-queue.js'
import { RemoteConnection } from './connection.js'
import { Fallback } from './fallback.js'
import { LeaseRenewer } from './lease-renewer.js'
import { RefusalCache } from './refusal-cache.js'
import type { Transport } from './transport.js'

export type { Batch, Command, DecideCommand, Transport } from './transport.js'

const LONGEST_TIMEOUT_MS = 3_600_000

/**
 * @internal A store that asks through `transport`, and keeps answering when that doesn't.
 * @param options the user's `timeout` and `replicas`, which are checked here
 */
export function remoteStore(transport: Transport, options: RawOptions): ConnectableStore {
  const { timeout = '250ms', replicas = 1 } = options
  const timeoutMs = parseDuration(timeout, 'timeout')
  if (timeoutMs > LONGEST_TIMEOUT_MS) throw invalidOption('timeout', timeout, 'a duration of at most an hour')
  const store = new RemoteStore(transport, timeoutMs, wholeNumber(replicas, 1, 1_000_000, 'replicas'))
  // The user's object leads to nothing else: logging it must not print the client and its password.
  return { kind: store.kind, connect: (context) => store.connect(context) }
}

/** What the limiters of one remote store share. */
export class RemoteStore {
  readonly kind: string
  readonly queue: BatchQueue
  readonly fallback: Fallback
  readonly leases: LeaseRenewer = new LeaseRenewer()
  readonly refusals: RefusalCache | undefined
  pendingDecisions = 0
  /** Whether every partition is up, and the epoch ms at which that last changed. */
  up = true
  healthChangedAt: number = Date.now()
  private readonly connections = new Set<RemoteConnection>()

  constructor(
    readonly transport: Transport,
    timeoutMs: number,
    replicas: number,
  ) {
    this.kind = transport.kind
    this.queue = new BatchQueue(transport, timeoutMs, () => this.updateHealth())
    this.fallback = new Fallback(replicas)
    this.refusals = transport.cachesRefusals ? new RefusalCache() : undefined
  }

  connect(context: StoreContext): RemoteConnection {
    const connection = new RemoteConnection(this, context)
    if (this.connections.size === 0) this.fallback.start()
    this.connections.add(connection)
    if (!this.up) connection.warnOutage(this.queue.outage()?.cause)
    return connection
  }

  /** Background work stops with the last limiter. Another may still connect later. */
  disconnect(connection: RemoteConnection): void {
    if (!this.connections.delete(connection) || this.connections.size > 0) return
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
    for (const connection of [...this.connections]) {
      if (outage === undefined) connection.warnRecovery()
      else connection.warnOutage(outage.cause)
    }
  }
}
