import { UNIT, unitsOf } from './engine/amounts.js'
import { Check, type Reason, type Receipt } from './engine/check.js'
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
  /** Only on a refusal by `deny` or by a block, which belongs to no rule. */
  readonly blocked?: boolean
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

interface Answer {
  readonly checks: readonly Check[]
  readonly limiting: Check | undefined
}

/** Whether a check may speak for its call: in the decision's fields, and in headers. */
export function isReported({ rule, reason }: Check): boolean {
  return !rule.shadow && (reason !== undefined || rule.ceilingOf === undefined)
}

/** Whether `check` says more about a call than `other`: by a longer wait, or else a smaller share left. */
export function isTighter(check: Check, other: Check): boolean {
  if (check.reason !== undefined) return other.reason === undefined || check.retryAfterMs > other.retryAfterMs
  return other.reason === undefined && shareLeft(check) < shareLeft(other)
}

function shareLeft(check: Check): number {
  return check.available < UNIT ? 0 : (unitsOf(check.available) * UNIT) / check.capacity
}

/** @internal The `Decision` that limiters hand out. Its static methods are for weirkit's own packages. */
export class LimiterDecision implements Decision {
  allowed: boolean
  reason: undefined | Reason
  rule: string
  limit: number
  remaining: number
  resetAt: number
  retryAfterMs: number
  delayMs: number
  degraded: boolean
  declare blocked?: boolean
  /** A receipt becomes checks when something needs them, which for most calls is never. */
  #answer: Answer | Receipt
  /** `undefined` for a peek, which has nothing to settle. */
  readonly #policy: Policy | undefined

  private constructor(
    rule: string,
    capacity: number,
    available: number,
    resetAt: number,
    answer: Answer | Receipt,
    policy: Policy | undefined,
  ) {
    this.allowed = true
    this.reason = undefined
    this.rule = rule
    this.limit = capacity / UNIT
    this.remaining = unitsOf(available)
    this.resetAt = resetAt
    this.retryAfterMs = 0
    this.delayMs = 0
    this.degraded = false
    this.#answer = answer
    this.#policy = policy
  }

  /** @param receipt for a charge under the policy's first rule */
  static ofReceipt(receipt: Receipt, policy: Policy): LimiterDecision {
    const { limits, available, resetAt } = receipt
    return new LimiterDecision(policy.rules[0]!.name, limits.capacity, available, resetAt, receipt, policy)
  }

  /** @param checks answered by the store */
  static ofChecks(checks: readonly Check[], policy: Policy | undefined, clock: Clock): LimiterDecision {
    let limiting: Check | undefined
    let delayMs = 0
    let degraded = false
    for (let i = 0; i < checks.length; i++) {
      const check = checks[i]!
      degraded ||= check.degraded
      if (!isReported(check)) continue
      if (check.delayMs > delayMs) delayMs = check.delayMs
      if (limiting === undefined || isTighter(check, limiting)) limiting = check
    }
    const { capacity = Infinity, available = Infinity, resetAt = clock() } = limiting ?? {}
    const decision = new LimiterDecision(
      limiting?.rule.name ?? '',
      capacity,
      available,
      resetAt,
      { checks, limiting },
      policy,
    )
    decision.allowed = limiting?.reason === undefined
    decision.reason = limiting?.reason
    decision.retryAfterMs = limiting?.retryAfterMs ?? 0
    decision.delayMs = delayMs
    decision.degraded = degraded
    return decision
  }

  /** @param waitMs until the block ends, or `Infinity` */
  static ofBlock(waitMs: number, now: number): LimiterDecision {
    const resetAt = waitMs === Infinity ? now : now + waitMs
    const decision = new LimiterDecision('', 0, 0, resetAt, { checks: [], limiting: undefined }, undefined)
    return Object.assign(decision, { allowed: false, reason: 'banned', retryAfterMs: waitMs, blocked: true })
  }

  static checksOf(decision: LimiterDecision): readonly Check[] {
    return LimiterDecision.answerOf(decision).checks
  }

  /** `undefined` once it has been turned into checks, and for a decision that never had one. */
  static receiptOf(decision: LimiterDecision): Receipt | undefined {
    return 'checks' in decision.#answer ? undefined : decision.#answer
  }

  /** The rule that a receipt is for. */
  static firstRuleOf(decision: LimiterDecision): CompiledRule {
    return decision.#policy!.rules[0]!
  }

  /** The check that `rule`, `limit` and `remaining` describe, if any rule applies and enforces. */
  static limitingCheckOf(decision: LimiterDecision): Check | undefined {
    return LimiterDecision.answerOf(decision).limiting
  }

  /** The time of the decision on the store's clock, if any rule applies and enforces. */
  static timeOf(decision: LimiterDecision): number | undefined {
    const answer = decision.#answer
    return 'checks' in answer ? answer.limiting?.decidedAt : answer.chargedAt
  }

  private static answerOf(decision: LimiterDecision): Answer {
    if ('checks' in decision.#answer) return decision.#answer
    const { key, limits, cost, available, chargedAt, resetAt, generation } = decision.#answer
    const check = new Check(LimiterDecision.firstRuleOf(decision), key, limits.limit, limits.capacity, cost)
    check.available = available
    check.chargedAt = chargedAt
    check.decidedAt = chargedAt
    check.resetAt = resetAt
    check.generation = generation
    decision.#answer = { checks: [check], limiting: check }
    return decision.#answer
  }

  /** See `settle` in `settlement.ts`. */
  static settleTo(
    decision: LimiterDecision,
    amounts: FinalAmounts,
    provisional = false,
  ): void | Promise<void> {
    if (!decision.allowed || decision.#policy === undefined) return
    return settle(decision.#policy.store, LimiterDecision.checksOf(decision), amounts, provisional)
  }

  // It is built when asked for, because most callers never look.
  get rules(): RuleDecision[] {
    return LimiterDecision.checksOf(this).map((check) => ({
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
    await LimiterDecision.settleTo(
      this,
      parseSettlement(actual, this.#policy, LimiterDecision.checksOf(this)),
    )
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
