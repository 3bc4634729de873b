import { codedError, show } from '@weirkit/core/internal/options'
import {
  type Adjustment,
  type Check,
  type CompiledRule,
  EXHAUSTED,
  engine,
  type RuleSpec,
  type State,
  type StoreConnection,
  type StoreContext,
  warnStoreFull,
} from '@weirkit/core/internal/stores'
import { NO_HOLDER, NO_SLOT } from './entry.js'
import { changeHeld, hold, includes } from './holding.js'
import type { Layout } from './layout.js'
import { Leases } from './leases.js'
import { numberOfRule } from './rule-numbers.js'
import type { Table } from './table.js'
import { Transaction } from './transaction.js'

/**
 * Each call loads its states, reads the clock, has the judge change them, and commits, and does all
 * that again if another thread got in first. The clock comes after the states: read before, a thread
 * that then lost the processor would judge new states by an old time.
 */
export class ThreadConnection implements StoreConnection {
  readonly remote = false
  private readonly transaction: Transaction
  private readonly clock: () => number
  private leases: Leases | undefined = undefined

  constructor(
    private readonly layout: Layout,
    private readonly table: Table,
    private readonly host: StoreContext,
  ) {
    this.transaction = new Transaction(table)
    this.clock = host.clock
  }

  open(spec: RuleSpec): number {
    if (spec.kind === 'sliding-log') {
      throw codedError(
        'WEIRKIT_UNSUPPORTED_ALGORITHM',
        `Rule ${show(spec.name)} is a sliding log, which grows with its traffic, and a threadStore has a fixed room for each key. Use 'sliding-window', or keep the log in a clusterStore or redisStore.`,
      )
    }
    const rule = numberOfRule(this.layout.ruleDigests, spec)
    if (spec.kind === 'concurrency') this.openLeases().cover(spec, rule)
    return rule
  }

  decide(checks: readonly Check[], peek: boolean): void {
    const { transaction, leases } = this
    const uptimeMs = leases === undefined ? 0 : leases.beforeDecision()
    for (;;) {
      transaction.begin()
      for (let i = 0; i < checks.length; i++) {
        transaction.load(checks[i]!.rule.index, checks[i]!.key, NO_HOLDER)
      }
      const now = this.clock()
      try {
        engine.decide(checks, transaction.entries, now, peek)
        if (leases !== undefined && !peek) this.holdSlots(checks, leases, uptimeMs)
      } catch (error) {
        this.forgiveIfTorn(error)
      }
      if (peek ? transaction.isCurrent() : this.commit(now)) return
      for (let i = 0; i < checks.length; i++) forgetAnswer(checks[i]!)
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

  close(): void {
    this.leases?.close()
  }

  private openLeases(): Leases {
    this.leases ??= new Leases(this.table)
    return this.leases
  }

  private edit(rule: CompiledRule, key: string, change: (state: State, now: number) => void): void {
    for (;;) {
      this.transaction.begin()
      const state = this.transaction.load(rule.index, key, NO_HOLDER)
      const now = this.clock()
      try {
        change(state, now)
      } catch (error) {
        this.forgiveIfTorn(error)
      }
      if (this.commit(now)) return
    }
  }

  /** Arithmetic on a torn state may throw. The commit then fails too, and the call starts again. */
  private forgiveIfTorn(error: unknown): void {
    if (this.transaction.isCurrent()) throw error
  }

  private commit(now: number): boolean {
    const { transaction } = this
    if (!transaction.commit(now)) {
      if (transaction.obstacle !== NO_SLOT) this.evictHolding(transaction.obstacle)
      return false
    }
    if (transaction.evictedRank >= EXHAUSTED) warnStoreFull(this.host.warnings, this.layout.maxKeys)
    return true
  }

  private evictHolding(slot: number): void {
    ;(this.leases ?? new Leases(this.table)).evict(slot)
    warnStoreFull(this.host.warnings, this.layout.maxKeys)
  }

  private holdSlots(checks: readonly Check[], leases: Leases, uptimeMs: number): void {
    for (const check of checks) {
      const { holdsSlots, index, spec } = check.rule
      // Only a check that was charged has an epoch.
      if (!holdsSlots || check.generation === 0) continue
      hold(this.transaction.load(index, check.key, leases.holder), check, check.cost, uptimeMs + spec.leaseMs)
      leases.keepRenewing()
    }
  }

  private adjustSlots(check: Check, delta: number, count: State, now: number): void {
    const holding = this.transaction.load(check.rule.index, check.key, this.openLeases().holder)
    // Slots that were freed when their lease ran out may be somebody else's by now.
    const change = includes(holding, check) ? delta : 0
    engine.adjust(check, change, count, now)
    changeHeld(holding, change)
  }
}

/** Clears the parts of an answer that the judge writes only sometimes. */
function forgetAnswer(check: Check): void {
  check.reason = undefined
  check.retryAfterMs = 0
  check.delayMs = 0
  check.generation = 0
}
