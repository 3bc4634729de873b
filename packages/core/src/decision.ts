import { inspect } from 'node:util'
import { UNIT, unitsOf } from './engine/amounts.js'
import type { Reason } from './engine/check.js'
import type { Policy } from './rules/policy.js'
import type { RuleCheck } from './rules/resolve.js'
import { type Amounts, parseSettlement, RELEASE_SLOTS, settle } from './settlement.js'

/** What one rule said about a call. */
export interface RuleDecision {
  readonly name: string
  readonly allowed: boolean
  readonly limit: number
  readonly remaining: number
  readonly resetAt: number
  readonly retryAfterMs: number
  readonly shadow: boolean
}

/** The answer to a call. */
export interface Decision {
  readonly allowed: boolean
  readonly reason: undefined | Reason
  /**
   * The rule that `limit`, `remaining` and `resetAt` describe: on a refusal the one with the longest
   * wait, otherwise the one with the smallest share left. `''` if no rule applies and enforces.
   */
  readonly rule: string
  /** For buckets, the capacity. */
  readonly limit: number
  /** The whole units that could be spent now. */
  readonly remaining: number
  /** Epoch ms. On a refusal with a finite wait, when to retry. */
  readonly resetAt: number
  /** The shortest wait after which the same call passes. 0 when allowed; `Infinity` if it never can. */
  readonly retryAfterMs: number
  /** Under a leaky bucket, how long to hold the work. */
  readonly delayMs: number
  /** Decided without the store, during an outage. */
  readonly degraded: boolean
  /** Every rule that applied, shadow rules too. */
  readonly rules: readonly RuleDecision[]
  /**
   * Replaces the charge by the real cost, for the call or by rule name. Each rule settles once.
   *
   * @example
   * await decision.settle(0) // refund everything
   * await decision.settle({ tokens: usage.total })
   */
  settle(actual: number | Readonly<Record<string, number>>): Promise<void>
  /** Frees the call's concurrency slots, once. */
  release(): Promise<void>
}

export function shareLeft(check: RuleCheck): number {
  return check.available < UNIT ? 0 : (unitsOf(check.available) * UNIT) / check.capacity
}

/** The check that speaks for a call. A ceiling only does when it refuses. */
export function leadingCheck(checks: readonly RuleCheck[]): RuleCheck | undefined {
  let lead: RuleCheck | undefined
  for (let i = 0; i < checks.length; i++) {
    const check = checks[i]!
    if (check.rule.shadow || (check.reason === undefined && check.rule.parent !== undefined)) continue
    if (lead === undefined || outranks(check, lead)) lead = check
  }
  return lead
}

function outranks(check: RuleCheck, lead: RuleCheck): boolean {
  if (check.reason !== undefined) return lead.reason === undefined || check.retryAfterMs > lead.retryAfterMs
  return lead.reason === undefined && shareLeft(check) < shareLeft(lead)
}

/** What a decision reads from the check that speaks for it. */
type Lead = Pick<RuleCheck, 'reason' | 'capacity' | 'available' | 'resetAt' | 'retryAfterMs'> & {
  readonly rule: { readonly name: string }
}

/** Speaks for a call that no rule enforces. */
export function unlimited(now: number): Lead {
  return {
    reason: undefined,
    rule: { name: '' },
    capacity: Infinity,
    available: Infinity,
    resetAt: now,
    retryAfterMs: 0,
  }
}

function longestDelay(checks: readonly RuleCheck[]): number {
  let delayMs = 0
  for (const check of checks) {
    if (!check.rule.shadow && check.rule.parent === undefined) delayMs = Math.max(delayMs, check.delayMs)
  }
  return delayMs
}

function isDegraded(check: RuleCheck): boolean {
  return check.degraded
}

/** @internal The `Decision` that limiters hand out. */
export class Ruling implements Decision {
  readonly allowed: boolean
  readonly reason: undefined | Reason
  readonly rule: string
  readonly limit: number
  readonly remaining: number
  readonly resetAt: number
  readonly retryAfterMs: number
  readonly delayMs: number
  readonly degraded: boolean
  readonly #checks: readonly RuleCheck[]
  /** Absent for a peek, which has nothing to settle. */
  readonly #policy: Policy | undefined

  /** @param lead see `leadingCheck`, or `unlimited` if there is none */
  constructor(lead: Lead, checks: readonly RuleCheck[], policy: Policy | undefined) {
    this.allowed = lead.reason === undefined
    this.reason = lead.reason
    this.rule = lead.rule.name
    this.limit = lead.capacity / UNIT
    this.remaining = unitsOf(lead.available)
    this.resetAt = lead.resetAt
    this.retryAfterMs = lead.retryAfterMs
    this.delayMs = policy === undefined || policy.queues ? longestDelay(checks) : 0
    this.degraded = (policy === undefined || policy.ledger.remote) && checks.some(isDegraded)
    this.#checks = checks
    this.#policy = policy
  }

  static checksOf(ruling: Ruling): readonly RuleCheck[] {
    return ruling.#checks
  }

  static settleTo(ruling: Ruling, amounts: Amounts, provisional = false): void | Promise<void> {
    if (ruling.allowed && ruling.#policy) return settle(ruling.#policy, ruling.#checks, amounts, provisional)
  }

  // Built when asked for: most callers never look.
  get rules(): RuleDecision[] {
    return this.#checks.map((check) => ({
      name: check.rule.name,
      allowed: check.reason === undefined,
      limit: check.capacity / UNIT,
      remaining: unitsOf(check.available),
      resetAt: check.resetAt,
      retryAfterMs: check.retryAfterMs,
      shadow: check.rule.shadow,
    }))
  }

  async settle(actual: number | Readonly<Record<string, number>>): Promise<void> {
    if (!this.allowed || !this.#policy) return
    await Ruling.settleTo(this, parseSettlement(actual, this.#policy, this.#checks))
  }

  async release(): Promise<void> {
    await Ruling.settleTo(this, RELEASE_SLOTS)
  }

  toJSON(): object {
    return { ...this, rules: this.rules }
  }

  static {
    Object.defineProperty(Ruling.prototype, inspect.custom, { value: Ruling.prototype.toJSON })
  }
}
