// What a limiter asks of a store, and what it is told. All of it is plain data that nothing changes, so it can
// be queued, batched, sent and sent again. Amounts are thousandths of a unit, and times are on the store's clock.
import type { CompiledRule } from '../rules/compiled-rule.js'
import type { Limits } from './amounts.js'

/** One client's count under one rule. */
export interface RuleKey {
  readonly rule: CompiledRule
  readonly key: string
}

/** One rule's part in a call. With a limit of `Infinity` it costs nothing, and only a ban can refuse it. */
export interface Ask extends RuleKey, Limits {
  readonly cost: number
}

/** What a store needs in order to change a charge that it has made. */
export interface Charge {
  /** The key's time when it was charged. A refund goes back to the window of that time. */
  readonly chargedAt: number
  /** The `State.generation` that was charged. */
  readonly generation: number
  /** In a store that leases concurrency slots: the lease that holds them. */
  readonly leaseId?: number | undefined
  /** For a charge that was made without the store: whatever the fallback needs to find it again. */
  readonly local?: object | undefined
}

export type Reason = 'limit' | 'too-costly' | 'banned' | 'unavailable'

export interface Answer extends Charge {
  /** Why this rule refuses, if it does. */
  readonly reason: Reason | undefined
  /** The amount that could be spent after this call. Below 0 in debt, and 0 during a ban. */
  readonly available: number
  readonly decidedAt: number
  readonly resetAt: number
  readonly retryAfterMs: number
  readonly delayMs: number
  /** Answered without the store. */
  readonly degraded: boolean
  /** Only for the mode `'part'`: what `resetAt` would be without the charge. */
  readonly resetBeforeCharge?: number | undefined
}

/** An ask together with its answer. */
export type Check = Ask & Answer

/** Where a key stands. */
export interface KeyStatus {
  /** The amount that counts against the limit. */
  readonly spent: number
  readonly resetAt: number
  /** 0 unless the key is banned now. */
  readonly bannedUntil: number
  /** When its last ban or lockout ends or ended, for as long as that is remembered. */
  readonly lastBanEnd: number
  /** These two are as in `State`. */
  readonly strikes: number
  readonly carry: number
  /** Set while `spent` includes what has yet to be carried over from another policy: the amount without that. */
  readonly ownSpent?: number
}

/**
 * Answers every ask, and charges all or none. No two asks have the same rule id.
 *
 * A call whose keys lie in several partitions of a store is sent to each as a `'part'`, which may have to be
 * undone. If it is too costly for any rule, each is a `'refused-part'`, which charges nothing and starts no lockout.
 */
export interface DecideOp {
  readonly kind: 'decide'
  readonly mode: 'consume' | 'peek' | 'part' | 'refused-part'
  readonly asks: readonly Ask[]
  /** In a store that leases concurrency slots: those of `asks[i]` go in the lease with this number plus `i`. */
  readonly leaseId?: number
}

/** Changes a charge that now stands at `cost`: a refund below 0, an excess above. */
export interface AdjustOp extends Ask, Charge {
  readonly kind: 'adjust'
  readonly delta: number
}

/** Raises a key to what it held under another policy. It lowers nothing, so doing it twice changes nothing more. */
export interface SeedOp extends RuleKey, Pick<KeyStatus, 'spent' | 'lastBanEnd' | 'strikes'> {
  readonly kind: 'seed'
  /** The rate at which a bucket is to drain it. */
  readonly limit: number
  /** Only for a sliding window: the total of the previous one, whose share is a part of `spent`. */
  readonly previous: number
}

/** What an operator does to a key. */
export type Control =
  /** Never shortens a ban, and leaves the count as it is. */
  | { readonly kind: 'ban'; readonly durationMs: number }
  /** Ends a ban or lockout, and forgets the key's place on the ladder. It leaves the count as it is. */
  | { readonly kind: 'unban' }
  | { readonly kind: 'reset' }
  | { readonly kind: 'inspect' }

export type Op = DecideOp | AdjustOp | SeedOp | (Control & RuleKey)

/** An answer for each ask of a `'decide'`, a status for an `'inspect'`, and nothing for the others. */
export type Result = readonly Answer[] | KeyStatus | undefined

export function keysOf(op: DecideOp | (RuleKey & { readonly kind: string })): readonly RuleKey[] {
  return 'asks' in op ? op.asks : [op]
}

/** Whether an operation leaves its keys as they were. */
export function onlyReads(op: { readonly kind: string; readonly mode?: string }): boolean {
  return op.mode === 'peek' || op.kind === 'inspect'
}

/** Whether the answers refuse their call. A shadow rule refuses nothing. */
export function isRefusal(asks: readonly Ask[], answers: readonly Answer[]): boolean {
  for (let i = 0; i < asks.length; i++)
    if (answers[i]!.reason !== undefined && !asks[i]!.rule.shadow) return true
  return false
}

export function refuses(check: Check): boolean {
  return check.reason !== undefined && !check.rule.shadow
}

export function adjustOp(
  { rule, key, limit, capacity }: Ask,
  charge: Charge,
  from: number,
  to: number,
): AdjustOp {
  const { chargedAt, generation, leaseId, local } = charge
  const delta = to - from
  return {
    kind: 'adjust',
    rule,
    key,
    limit,
    capacity,
    cost: from,
    delta,
    chargedAt,
    generation,
    leaseId,
    local,
  }
}

/** Spreading the two would take several times as long, and each refusal in an adapter comes this way. */
export function checkOf({ rule, key, limit, capacity, cost }: Ask, answer: Answer): Check {
  const { reason, available, decidedAt, resetAt, retryAfterMs, delayMs, degraded } = answer
  const { chargedAt, generation, leaseId, local } = answer
  return {
    rule,
    key,
    limit,
    capacity,
    cost,
    reason,
    available,
    decidedAt,
    resetAt,
    retryAfterMs,
    delayMs,
    degraded,
    chargedAt,
    generation,
    leaseId,
    local,
  }
}
