import { UNIT, unitsOf } from './engine/amounts.js'
import { Check, type Reason } from './engine/check.js'
import type { CompiledRule } from './rules/compiled-rule.js'
import type { Policy } from './rules/policy.js'
import type { Clock } from './runtime/clock.js'
import { type FinalAmounts, parseSettlement, RELEASE_SLOTS, settle } from './settlement.js'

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

/** Whether a check may speak for its call: in the decision's fields, and in headers. */
export function isReported({ rule, reason }: Check): boolean {
  return !rule.shadow && (reason !== undefined || rule.variantOf === undefined)
}

/** Whether `check` says more about a call than `other`: by a longer wait, or else a smaller share left. */
export function isTighter(check: Check, other: Check): boolean {
  if (check.reason !== undefined) return other.reason === undefined || check.retryAfterMs > other.retryAfterMs
  return other.reason === undefined && shareLeft(check) < shareLeft(other)
}

function shareLeft(check: Check): number {
  return check.available < UNIT ? 0 : (unitsOf(check.available) * UNIT) / check.capacity
}

const NO_RULE = { name: '' } as CompiledRule

/** Stands in for the limiting check of a call that no rule enforces. */
function unlimitedAt(now: number): Check {
  const check = new Check(NO_RULE, '', Infinity, Infinity, 0)
  check.available = Infinity
  check.resetAt = now
  return check
}

/** @internal The `Decision` that limiters hand out. Its static methods are for weirkit's own packages. */
export class LimiterDecision implements Decision {
  readonly allowed: boolean
  readonly reason: undefined | Reason
  readonly rule: string
  readonly limit: number
  readonly remaining: number
  readonly resetAt: number
  readonly retryAfterMs: number
  delayMs: number
  degraded: boolean
  readonly #checks: readonly Check[]
  #limiting: Check | undefined
  readonly #policy: Policy | undefined

  /**
   * @param policy what the checks came from, or `undefined` for a peek, which has nothing to settle
   */
  private constructor(limiting: Check, checks: readonly Check[], policy: Policy | undefined) {
    this.allowed = limiting.reason === undefined
    this.reason = limiting.reason
    this.rule = limiting.rule.name
    this.limit = limiting.capacity / UNIT
    this.remaining = unitsOf(limiting.available)
    this.resetAt = limiting.resetAt
    this.retryAfterMs = limiting.retryAfterMs
    this.delayMs = limiting.delayMs
    this.degraded = limiting.degraded
    this.#checks = checks
    this.#limiting = limiting
    this.#policy = policy
  }

  /** @param checks answered by the store */
  static of(checks: readonly Check[], policy: Policy | undefined, clock: Clock): LimiterDecision {
    const only = checks.length === 1 && isReported(checks[0]!)
    return only ? new LimiterDecision(checks[0]!, checks, policy) : LimiterDecision.ofSeveral(checks, policy, clock)
  }

  private static ofSeveral(checks: readonly Check[], policy: Policy | undefined, clock: Clock): LimiterDecision {
    let limiting: Check | undefined
    let delayMs = 0
    let degraded = false
    for (const check of checks) {
      degraded ||= check.degraded
      if (!isReported(check)) continue
      delayMs = Math.max(delayMs, check.delayMs)
      if (limiting === undefined || isTighter(check, limiting)) limiting = check
    }
    const decision = new LimiterDecision(limiting ?? unlimitedAt(clock()), checks, policy)
    decision.delayMs = delayMs
    decision.degraded = degraded
    decision.#limiting = limiting
    return decision
  }

  static checksOf(decision: LimiterDecision): readonly Check[] {
    return decision.#checks
  }

  /** The check that `rule`, `limit` and `remaining` describe, if any rule applies and enforces. */
  static limitingCheckOf(decision: LimiterDecision): Check | undefined {
    return decision.#limiting
  }

  /** See `settle` in `settlement.ts`. */
  static settleTo(
    decision: LimiterDecision,
    amounts: FinalAmounts,
    provisional = false,
  ): void | Promise<void> {
    if (!decision.allowed || decision.#policy === undefined) return
    return settle(decision.#policy.store, decision.#checks, amounts, provisional)
  }

  // It is built when asked for, because most callers never look.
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
    if (!this.allowed || this.#policy === undefined) return
    await LimiterDecision.settleTo(this, parseSettlement(actual, this.#policy, this.#checks))
  }

  async release(): Promise<void> {
    await LimiterDecision.settleTo(this, RELEASE_SLOTS)
  }

  toJSON(): object {
    return { ...this, rules: this.rules }
  }

  static {
    const { prototype } = LimiterDecision
    Object.defineProperty(prototype, Symbol.for('nodejs.util.inspect.custom'), { value: prototype.toJSON })
    // Binding a method when it is read makes `const { release } = decision` work, at no cost to a decision.
    for (const name of ['settle', 'release'] as const) {
      const method: (actual: never) => unknown = prototype[name]
      Object.defineProperty(prototype, name, {
        get() {
          return method.bind(this)
        },
        set(value) {
          Object.defineProperty(this, name, { value, writable: true, configurable: true })
        },
      })
    }
  }
}
