import type { CompiledRule } from '../rules/compiled-rule.js'
import type { Limits } from './amounts.js'

export type Reason = 'limit' | 'too-costly' | 'banned' | 'unavailable'

/**
 * One rule's part in a call: the question that the limiter asks, and the answer that the store
 * writes in. Amounts are thousandths of a unit, and times are on the store's clock.
 */
export class Check {
  /** Why this rule refuses, if it does. */
  reason: Reason | undefined = undefined
  /** The amount that could be spent after this call. Below 0 in debt, and 0 during a ban. */
  available = 0
  decidedAt = 0
  resetAt = 0
  retryAfterMs = 0
  delayMs = 0
  /** The key's time when it was charged. A refund goes back to the window of that time. */
  chargedAt = 0
  /** The `State.generation` that was charged, or 0 if nothing was. */
  generation = 0
  /** Under a concurrency rule, in a store that leases slots: which lease holds those of this call. */
  leaseId = 0
  /** Answered without the store. */
  degraded = false

  /** The amount that the call now stands charged, once it is admitted. The limiter keeps this. */
  charged: number
  settled = false

  /**
   * @param limit the amount per window
   * @param capacity the most that may be spent at once: `limit`, or a bucket's `burst`
   */
  constructor(
    readonly rule: CompiledRule,
    readonly key: string,
    readonly limit: number,
    readonly capacity: number,
    readonly cost: number,
  ) {
    this.charged = cost
  }
}

/** What a store reports of a charge that it made without a `Check`: see `StoreConnection.chargeIfRoom`. */
export interface Receipt {
  readonly key: string
  readonly limits: Limits
  readonly cost: number
  readonly available: number
  readonly chargedAt: number
  readonly resetAt: number
  readonly generation: number
}

/** What a store reports of one key under one rule: see `StoreConnection.inspect`. */
export interface KeyStatus {
  /** The amount that counts against the limit. */
  readonly spent: number
  readonly resetAt: number
  /** 0 unless the key is banned now. */
  readonly bannedUntil: number
}

/** Whether a check only looks for a ban: see `rules/ban-check.ts`. No other has a capacity without a limit. */
export function isBanCheck(check: Check): boolean {
  return check.limit === 0 && check.capacity > 0
}

export function refuses(check: Check): boolean {
  return check.reason !== undefined && !check.rule.shadow
}

/** The same question, unanswered. */
export function blankCopy(check: Check): Check {
  return new Check(check.rule, check.key, check.limit, check.capacity, check.cost)
}

export function copyAnswer(from: Check, to: Check): Check {
  to.reason = from.reason
  to.available = from.available
  to.decidedAt = from.decidedAt
  to.resetAt = from.resetAt
  to.retryAfterMs = from.retryAfterMs
  to.delayMs = from.delayMs
  to.chargedAt = from.chargedAt
  to.generation = from.generation
  to.leaseId = from.leaseId
  return to
}

/** A change to an admitted check's charge: a refund below 0, an excess above. */
export interface Adjustment {
  readonly check: Check
  readonly delta: number
}
