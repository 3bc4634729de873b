import type { Check, CompiledRule } from '@weirkit/core/internal'
import { codedError, show } from '@weirkit/core/internal/options'
import {
  type Adjustment,
  EXHAUSTED,
  engine,
  type KeyStatus,
  type RuleSpec,
  type State,
  type StoreConnection,
  type StoreContext,
  warnStoreFull,
} from '@weirkit/core/internal/stores'
import { NO_HOLDER, NO_POSITION } from './entry.js'
import type { Layout } from './layout.js'
import { addToLease, adjustLease, leaseHolds } from './lease.js'
import { LeaseKeeper } from './lease-keeper.js'
import { numberOfRule } from './rule-numbers.js'
import type { Table } from './table.js'
import { Transaction } from './transaction.js'

/**
 * One limiter's connection to the shared table. Each call loads its keys' states, reads the clock, lets
 * the engine change the states, and commits. If another thread changed one first, it does all that again.
 *
 * The clock is read after the states. If it were read before, a thread that was paused between the two
 * would decide on new states with an old time.
 */
export class ThreadConnection implements StoreConnection {
  readonly remote = false
  private readonly transaction: Transaction
  private readonly clock: () => number
  private leaseKeeper: LeaseKeeper | undefined = undefined

  constructor(
    private readonly layout: Layout,
    private readonly table: Table,
    private readonly context: StoreContext,
  ) {
    this.transaction = new Transaction(table)
    this.clock = context.clock
  }

  open(spec: RuleSpec): number {
    if (spec.kind === 'sliding-log') {
      throw codedError(
        'WEIRKIT_UNSUPPORTED_ALGORITHM',
        `Rule ${show(spec.name)} is a sliding log, which grows with its traffic, and a threadStore has a fixed room for each key. Use 'sliding-window', or keep the log in a clusterStore or redisStore.`,
      )
    }
    const rule = numberOfRule(this.layout.ruleDigests, spec)
    if (spec.kind === 'concurrency') this.openLeaseKeeper().addRule(spec, rule)
    return rule
  }

  decide(checks: readonly Check[], peek: boolean): void {
    const { transaction, leaseKeeper } = this
    const uptimeMs = leaseKeeper === undefined ? 0 : leaseKeeper.scanIfDue()
    for (;;) {
      transaction.begin()
      for (let i = 0; i < checks.length; i++) {
        transaction.load(checks[i]!.rule.index, checks[i]!.key, NO_HOLDER)
      }
      const now = this.clock()
      try {
        engine.decide(checks, transaction.entries, now, peek)
        if (leaseKeeper !== undefined && !peek) this.leaseSlots(checks, leaseKeeper, uptimeMs)
      } catch (error) {
        this.rethrowUnlessTorn(error)
      }
      if (peek ? transaction.isCurrent() : this.commit(now)) return
      for (let i = 0; i < checks.length; i++) clearAnswer(checks[i]!)
    }
  }

  adjust(adjustments: readonly Adjustment[]): void {
    for (const { check, delta } of adjustments) {
      this.edit(check.rule, check.key, (state, now) => {
        if (check.rule.holdsSlots) this.adjustSlots(check, delta, state, now)
        else engine.adjust(check, delta, state, now)
      })
    }
  }

  reset(rule: CompiledRule, key: string): void {
    this.edit(rule, key, (state) => state.clear())
  }

  ban(rule: CompiledRule, key: string, durationMs: number): void {
    this.edit(rule, key, (state, now) => engine.ban(rule, durationMs, state, now))
  }

  unban(rule: CompiledRule, key: string): void {
    this.edit(rule, key, (state, now) => engine.unban(rule, state, now))
  }

  inspect(rule: CompiledRule, key: string): KeyStatus {
    this.leaseKeeper?.scanIfDue()
    for (;;) {
      this.transaction.begin()
      const state = this.transaction.load(rule.index, key, NO_HOLDER)
      const now = this.clock()
      try {
        const status = engine.inspect(rule, state, now)
        if (this.transaction.isCurrent()) return status
      } catch (error) {
        this.rethrowUnlessTorn(error)
      }
    }
  }

  overrides(): never {
    throw codedError(
      'WEIRKIT_UNSUPPORTED_OVERRIDES',
      'A threadStore has a fixed room for each key, and none for overrides. Remove `overrides: true`, or use sqliteStore(), clusterStore() or redisStore().',
    )
  }

  close(): void {
    this.leaseKeeper?.close()
  }

  private openLeaseKeeper(): LeaseKeeper {
    this.leaseKeeper ??= new LeaseKeeper(this.table)
    return this.leaseKeeper
  }

  private edit(rule: CompiledRule, key: string, change: (state: State, now: number) => void): void {
    for (;;) {
      this.transaction.begin()
      const state = this.transaction.load(rule.index, key, NO_HOLDER)
      const now = this.clock()
      try {
        change(state, now)
      } catch (error) {
        this.rethrowUnlessTorn(error)
      }
      if (this.commit(now)) return
    }
  }

  /**
   * A row that was replaced while it was being read gives a torn state, on which the engine may throw.
   * That error is dropped, because the commit will fail too and the call will start again.
   */
  private rethrowUnlessTorn(error: unknown): void {
    if (this.transaction.isCurrent()) throw error
  }

  private commit(now: number): boolean {
    const { transaction } = this
    if (!transaction.commit(now)) {
      if (transaction.blockingLease !== NO_POSITION) this.evictLease(transaction.blockingLease)
      return false
    }
    if (transaction.evictedRank >= EXHAUSTED) warnStoreFull(this.context.warnings, this.layout.maxKeys)
    return true
  }

  private evictLease(position: number): void {
    ;(this.leaseKeeper ?? new LeaseKeeper(this.table)).evict(position)
    warnStoreFull(this.context.warnings, this.layout.maxKeys)
  }

  private leaseSlots(checks: readonly Check[], leaseKeeper: LeaseKeeper, uptimeMs: number): void {
    for (const check of checks) {
      const { holdsSlots, index, spec } = check.rule
      // A check with no generation was not charged, so it took no slots.
      if (!holdsSlots || check.generation === 0) continue
      addToLease(this.transaction.load(index, check.key, leaseKeeper.holder), check, uptimeMs + spec.leaseMs)
      leaseKeeper.keepRenewing()
    }
  }

  private adjustSlots(check: Check, delta: number, state: State, now: number): void {
    const lease = this.transaction.load(check.rule.index, check.key, this.openLeaseKeeper().holder)
    // Slots that were freed when their lease ran out may be somebody else's by now.
    const change = leaseHolds(lease, check) ? delta : 0
    engine.adjust(check, change, state, now)
    adjustLease(lease, change)
  }
}

/** Before a call starts again, clears the parts of its answer that the next attempt might not overwrite. */
function clearAnswer(check: Check): void {
  check.reason = undefined
  check.retryAfterMs = 0
  check.delayMs = 0
  check.generation = 0
  check.leaseId = 0
}
