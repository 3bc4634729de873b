import { type Check, copyAnswer, refuses } from '../../engine/check.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'

/** The longest that a refusal is repeated, counted from when its batch left. */
const LIFETIME_MS = 100

/** Its times are by `performance.now`. */
interface Refusal {
  readonly checks: readonly Check[]
  readonly sentAt: number
  readonly receivedAt: number
  readonly expiresAt: number
}

/** A map that keeps what is put in it for at least `LIFETIME_MS`, and drops it in bulk. */
class ExpiringMap<V> {
  private young = new Map<string, V>()
  private old = new Map<string, V>()
  private rotatesAt = 0

  get empty(): boolean {
    return this.young.size === 0 && this.old.size === 0
  }

  get(key: string): V | undefined {
    return this.young.get(key) ?? this.old.get(key)
  }

  set(key: string, value: V, now: number): void {
    this.expire(now)
    this.young.set(key, value)
  }

  delete(key: string): void {
    this.young.delete(key)
    this.old.delete(key)
  }

  expire(now: number): void {
    if (now < this.rotatesAt) return
    this.old = this.young
    this.young = new Map()
    this.rotatesAt = now + LIFETIME_MS
  }
}

function idOf(rule: CompiledRule, key: string): string {
  return `${rule.index}:${key}`
}

/** Repeats the store's refusals for a moment, which keeps a flood from one client off the store. */
export class RefusalCache {
  /** By the first rule and key that refused. */
  private readonly refusals = new ExpiringMap<Refusal>()
  /** When this process last gave something back to a key, reset it or banned it. */
  private readonly changes = new ExpiringMap<number>()

  /** Keeps the store's answers, if they are a refusal. */
  remember(checks: readonly Check[], sentAt: number): void {
    const refusing = checks.find(refuses)
    if (refusing === undefined) return
    const receivedAt = performance.now()
    // The store's clock is cut to whole milliseconds, so a wait may end up to one sooner than it says.
    const waitsMs = checks.map((check) => (check.reason === undefined ? LIFETIME_MS : check.retryAfterMs - 1))
    const expiresAt = sentAt + Math.min(LIFETIME_MS, ...waitsMs)
    if (expiresAt <= receivedAt) return
    this.refusals.set(
      idOf(refusing.rule, refusing.key),
      { checks, sentAt, receivedAt, expiresAt },
      receivedAt,
    )
  }

  /** Voids the refusals of a key: those that are kept, and those on their way from the store. */
  invalidate(rule: CompiledRule, key: string): void {
    const now = performance.now()
    this.changes.set(idOf(rule, key), now, now)
  }

  /** Answers the checks, and returns true, if the very same call has just been refused. */
  repeat(checks: readonly Check[]): boolean {
    if (this.refusals.empty) return false
    const now = performance.now()
    this.refusals.expire(now)
    for (const { rule, key } of checks) {
      const id = idOf(rule, key)
      const refusal = this.refusals.get(id)
      if (refusal === undefined) continue
      if (now < refusal.expiresAt && this.stillHolds(refusal, checks)) {
        const elapsedMs = Math.floor(now - refusal.receivedAt)
        for (let i = 0; i < checks.length; i++) age(copyAnswer(refusal.checks[i]!, checks[i]!), elapsedMs)
        return true
      }
      // This call goes to the store, and may change what the refusal says is left.
      this.refusals.delete(id)
    }
    return false
  }

  private stillHolds(refusal: Refusal, checks: readonly Check[]): boolean {
    if (refusal.checks.length !== checks.length) return false
    return checks.every(({ rule, key, cost, limit, capacity }, index) => {
      const then = refusal.checks[index]!
      if (then.rule !== rule || then.key !== key) return false
      if (then.cost !== cost || then.limit !== limit || then.capacity !== capacity) return false
      // A rule that had room doesn't bear on the refusal, and in a split call has always just been refunded.
      return then.reason === undefined || (this.changes.get(idOf(rule, key)) ?? -1) < refusal.sentAt
    })
  }
}

function age(check: Check, elapsedMs: number): void {
  check.decidedAt += elapsedMs
  // The wait for a slot is the same guess at any time.
  if (check.rule.holdsSlots && check.reason !== 'banned') check.resetAt += elapsedMs
  else if (check.reason !== undefined) check.retryAfterMs -= elapsedMs
}
