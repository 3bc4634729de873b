import { adjustOp, apply, CompiledRule, type RuleSpec } from '@weirkit/core/internal'
import { uptimeMs } from '../uptime.js'
import { Entry, NO_HOLDER } from './entry.js'
import { LEASE_TAG, rowOf, TAG_MASK } from './heads.js'
import type { Table } from './table.js'
import { Transaction } from './transaction.js'

/** With four scans in the length of a lease, it survives two renewals that come late. */
const SCANS_PER_LEASE = 4
const MAX_SCAN_INTERVAL_MS = 1000

/**
 * Stands in for the rule of an ended lease, which this thread may never have opened. Any concurrency
 * rule will do, because they all give slots back in the same way.
 */
const ANY_CONCURRENCY_RULE = new CompiledRule(
  {
    id: '',
    name: '',
    kind: 'concurrency',
    windowMs: 0,
    period: 'day',
    timeZone: 'UTC',
    leaseMs: 0,
    ladderMs: [],
    shadow: false,
  },
  0,
)

/**
 * Scans the table at intervals, to renew one limiter's leases and to free the slots of any lease that
 * has ended. Leases run on real time, whatever the limiter's clock says.
 */
export class LeaseKeeper {
  /** The number that marks this limiter's leases. */
  readonly holder: number
  private readonly leaseMsOfRule = new Map<number, number>()
  private readonly transaction: Transaction
  /** The lease that a scan is looking at. It is read outside any transaction, so it may be out of date. */
  private readonly scanned = new Entry()
  private scanIntervalMs = MAX_SCAN_INTERVAL_MS
  private lastScanAt = -Infinity
  private timer: NodeJS.Timeout | undefined = undefined
  private closed = false

  constructor(private readonly table: Table) {
    this.holder = table.newHolder()
    this.transaction = new Transaction(table)
  }

  addRule(spec: RuleSpec, rule: number): void {
    this.leaseMsOfRule.set(rule, spec.leaseMs)
    this.scanIntervalMs = Math.min(this.scanIntervalMs, Math.ceil(spec.leaseMs / SCANS_PER_LEASE))
  }

  /** Each decision calls this, because a busy thread may never get to its timers. Returns the uptime. */
  scanIfDue(): number {
    const now = uptimeMs()
    if (Math.abs(now - this.lastScanAt) >= this.scanIntervalMs) this.scan(now)
    return now
  }

  /** Renews in the background, until this limiter has no leases. */
  keepRenewing(): void {
    if (this.timer !== undefined || this.closed) return
    this.timer = setTimeout(() => {
      this.timer = undefined
      if (this.scan(uptimeMs())) this.keepRenewing()
    }, this.scanIntervalMs).unref()
  }

  close(): void {
    this.closed = true
    clearTimeout(this.timer)
  }

  /** Ends the lease at a position that a new key needs, whichever limiter holds it. */
  evict(position: number): void {
    const { table, scanned } = this
    const row = rowOf(table.resolvedPointer(position))
    const holder = table.rows.holder(row)
    table.rows.readLease(row, scanned)
    if (holder !== NO_HOLDER) this.freeIfEnded(scanned.leaseRule, table.rows.key(row), holder, Infinity)
  }

  /** Visits every lease in the table. Returns whether any is this limiter's. */
  private scan(now: number): boolean {
    const { table, scanned } = this
    const { heads, rows, positions } = table
    let hasLeases = false
    this.lastScanAt = now
    for (let position = 0; position < positions; position++) {
      if ((heads.pointer(position) & TAG_MASK) !== LEASE_TAG) continue
      const version = heads.version(position)
      const row = rowOf(table.resolvedPointer(position))
      const holder = rows.holder(row)
      rows.readLease(row, scanned)
      const mine = holder === this.holder
      const key = scanned.used > 0 && (mine || scanned.leaseEndsAt <= now) ? rows.key(row) : undefined
      // If the head changed while its row was being read, the same position is read again.
      if (!heads.hasVersion(position, version)) position--
      else if (key === undefined || holder === NO_HOLDER) continue
      else if (mine) hasLeases = this.renew(scanned.leaseRule, key, now) || hasLeases
      else this.freeIfEnded(scanned.leaseRule, key, holder, now)
    }
    return hasLeases
  }

  /** Returns false if the lease is gone, because another thread has freed it meanwhile. */
  private renew(rule: number, key: string, now: number): boolean {
    const { transaction } = this
    const leaseMs = this.leaseMsOfRule.get(rule)!
    for (;;) {
      transaction.begin()
      const lease = transaction.load(rule, key, this.holder)
      lease.leaseEndsAt = now + leaseMs
      if (transaction.commit(0)) return lease.used > 0
    }
  }

  /** Gives a lease's slots back to their key, if the lease has ended by `now`. */
  private freeIfEnded(rule: number, key: string, holder: number, now: number): void {
    const { transaction } = this
    do {
      transaction.begin()
      const lease = transaction.load(rule, key, holder)
      if (lease.used === 0 || lease.leaseEndsAt > now) continue
      const state = transaction.load(rule, key, NO_HOLDER)
      const ask = {
        rule: ANY_CONCURRENCY_RULE,
        key,
        limit: state.limit,
        capacity: state.limit,
        cost: lease.used,
      }
      const charge = { chargedAt: 0, generation: lease.leaseGeneration }
      // The holder's clock is unknown here. A key's time never runs backwards, so 0 leaves it as it is.
      apply(adjustOp(ask, charge, lease.used, 0), [state], 0)
      lease.clear()
    } while (!transaction.commit(0))
  }
}
