import { Check, CompiledRule, engine, type RuleSpec, State } from '@weirkit/core/internal/stores'
import { uptimeMs } from '../uptime.js'
import { NO_HOLDER } from './entry.js'
import { HOLDING_TAG, rowOf, TAG_MASK } from './heads.js'
import type { Table } from './table.js'
import { Transaction } from './transaction.js'

/** A lease outlives two renewals that come late. */
const ROUNDS_PER_LEASE = 4
const LONGEST_ROUND_MS = 1000

/** Slots go back in the same way under every rule, so this stands in for those that other threads opened. */
const ANY_SLOTS = new CompiledRule(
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
 * Keeps one limiter's holdings alive, and frees the slots in those that nobody has renewed. Leases
 * run on real time, whatever the limiter's clock says.
 */
export class Leases {
  readonly holder: number
  private readonly leaseMsOfRule = new Map<number, number>()
  private readonly transaction: Transaction
  private readonly glimpse = new State()
  private roundMs = LONGEST_ROUND_MS
  private lastRoundAt = -Infinity
  private timer: NodeJS.Timeout | undefined = undefined
  private closed = false

  constructor(private readonly table: Table) {
    this.holder = table.newHolder()
    this.transaction = new Transaction(table)
  }

  cover(spec: RuleSpec, rule: number): void {
    this.leaseMsOfRule.set(rule, spec.leaseMs)
    this.roundMs = Math.min(this.roundMs, Math.ceil(spec.leaseMs / ROUNDS_PER_LEASE))
  }

  /** Makes a round if one is due, since a busy thread may never get to its timers. Returns the uptime. */
  beforeDecision(): number {
    const now = uptimeMs()
    if (Math.abs(now - this.lastRoundAt) >= this.roundMs) this.round(now)
    return now
  }

  /** Renews in the background, until this limiter holds nothing. */
  keepRenewing(): void {
    if (this.timer !== undefined || this.closed) return
    this.timer = setTimeout(() => {
      this.timer = undefined
      if (this.round(uptimeMs())) this.keepRenewing()
    }, this.roundMs).unref()
  }

  close(): void {
    this.closed = true
    clearTimeout(this.timer)
  }

  /** Frees the slots of the holding that is in the way of a new key, whoever it belongs to. */
  evict(slot: number): void {
    const row = rowOf(this.table.settledPointer(slot))
    const holder = this.table.rows.holder(row)
    this.table.rows.read(row, this.glimpse)
    if (holder !== NO_HOLDER) this.free(this.glimpse.limit, this.table.rows.key(row), holder, Infinity)
  }

  /** Visits every holding. Returns whether any is this limiter's. */
  private round(now: number): boolean {
    const { table, glimpse } = this
    const { heads, rows, slots } = table
    let holds = false
    this.lastRoundAt = now
    for (let slot = 0; slot < slots; slot++) {
      if ((heads.pointer(slot) & TAG_MASK) !== HOLDING_TAG) continue
      const version = heads.version(slot)
      const row = rowOf(table.settledPointer(slot))
      const holder = rows.holder(row)
      rows.read(row, glimpse)
      const mine = holder === this.holder
      const key = glimpse.used > 0 && (mine || glimpse.at <= now) ? rows.key(row) : undefined
      if (!heads.isStill(slot, version)) slot--
      else if (key === undefined || holder === NO_HOLDER) continue
      else if (mine) holds = this.renew(glimpse.limit, key, now) || holds
      else this.free(glimpse.limit, key, holder, now)
    }
    return holds
  }

  private renew(rule: number, key: string, now: number): boolean {
    const { transaction } = this
    const leaseMs = this.leaseMsOfRule.get(rule)!
    for (;;) {
      transaction.begin()
      const holding = transaction.load(rule, key, this.holder)
      holding.at = now + leaseMs
      if (transaction.commit(0)) return holding.used > 0
    }
  }

  /** Frees a holding's slots, if its lease has ended by `now`. */
  private free(rule: number, key: string, holder: number, now: number): void {
    const { transaction } = this
    do {
      transaction.begin()
      const holding = transaction.load(rule, key, holder)
      if (holding.used === 0 || holding.at > now) continue
      const count = transaction.load(rule, key, NO_HOLDER)
      const check = new Check(ANY_SLOTS, key, count.limit, count.limit, holding.used)
      check.generation = holding.carry
      // At time 0, so the key's own time stays as it is.
      engine.adjust(check, -holding.used, count, 0)
      holding.clear()
    } while (!transaction.commit(0))
  }
}
