import type { Limits } from '../engine/amounts.js'
import type { CompiledRule } from '../rules/compiled-rule.js'
import type { OverrideCopy } from './copy.js'

/** What `StoreConnection.decidePlain` asks of a limiter's overrides. */
export interface KeyOverrides {
  /** For a plain rule, and a call whose address has no override. */
  limitsOf(rule: CompiledRule, key: string, now: number): KeyLimits
}

/** The limits that overrides give a key under one rule. A store may keep this, as it knows when it is stale. */
export class KeyLimits {
  private readonly version: number

  constructor(
    readonly limits: Limits,
    private readonly rule: CompiledRule,
    private readonly copy: OverrideCopy,
    private readonly startsAt: number,
    private readonly endsAt: number,
  ) {
    this.version = copy.version
  }

  /** Limiters of one name share a store's rows, and each has rules of its own. */
  holdFor(rule: CompiledRule, now: number): boolean {
    return (
      rule === this.rule && this.version === this.copy.version && now >= this.startsAt && now < this.endsAt
    )
  }
}
