import type { Adjustment, Check, KeyStatus, Receipt } from '../engine/check.js'
import type { OverrideSource } from '../overrides/copy.js'
import type { KeyOverrides } from '../overrides/key-limits.js'
import type { CompiledRule } from '../rules/compiled-rule.js'
import type { RuleSpec } from '../rules/spec.js'
import type { Clock } from '../runtime/clock.js'
import type { Warnings } from '../runtime/warnings.js'

/** Where counts are kept. Make one with `memoryStore`, `redisStore`, `postgresStore` or the like. */
export interface Store {
  readonly kind: string
}

/** What to do when a remote store can't answer: decide in memory, pass everything, or refuse it. */
export type WhenDown = 'local' | 'allow' | 'deny'

/** @internal What a store is told about a limiter that uses it. */
export interface StoreContext {
  readonly clock: Clock
  readonly whenDown: WhenDown
  readonly warnings: Warnings
}

/** @internal What every `Store` really is. */
export interface ConnectableStore extends Store {
  connect(context: StoreContext): StoreConnection
}

/**
 * @internal The store contract: one limiter's use of a store. `engine/transitions.ts` defines what each
 * call does to a key.
 *
 * A local store does everything before it returns. A remote one returns promises, and may carry out
 * calls that overlap in any order, so a caller waits for a call that must come first.
 */
export interface StoreConnection {
  readonly remote: boolean
  /** Whether it keeps a digest in place of each key. It then also takes keys that `digestIn` knows. */
  readonly hashesKeys?: boolean
  /** The largest limit of a sliding log, where that is less than the algorithm allows. */
  readonly maxLogLimit?: number | undefined
  /**
   * Readies the store for a rule, or throws if it can't hold it. Returns `CompiledRule.index`. No I/O.
   * @param limit the rule's limit in units, unless it is a function
   */
  open(spec: RuleSpec, limit?: number): number
  /** Answers every check, and charges all or none. No two checks have the same rule id. */
  decide(checks: readonly Check[], peek: boolean): void | Promise<void>
  /**
   * A short cut that a local store may offer, for a call under one rule that is `plain`, at a cost above 0.
   * It charges the call as `decide` would, or returns `undefined` and changes nothing.
   */
  chargeIfRoom?(
    rule: CompiledRule,
    key: string,
    cost: number,
    overrides: KeyOverrides | undefined,
  ): Receipt | undefined
  /** Settles and releases. Never rejects for an outage. */
  adjust(adjustments: readonly Adjustment[]): void | Promise<void>
  reset(rule: CompiledRule, key: string): void | Promise<void>
  ban(rule: CompiledRule, key: string, durationMs: number): void | Promise<void>
  unban(rule: CompiledRule, key: string): void | Promise<void>
  /** Reads a key, and changes nothing. It rejects in an outage. */
  inspect(rule: CompiledRule, key: string): KeyStatus | Promise<KeyStatus>
  /** The overrides under a limiter's name, or throws if the store can't keep them. No I/O. */
  overrides(name: string): OverrideSource
  /** Whether it answers, and the epoch ms at which that last changed. A local store always does. */
  health?(): { up: boolean; since: number }
  close(): void | Promise<void>
}
