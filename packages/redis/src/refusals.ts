import { type Check, copyAnswer, refuses } from '@weirkit/core/internal/stores'
import type { Place } from './rule.js'

/** The longest that a refusal is repeated, counted from when its request left. */
const MEMORY_MS = 100

interface Refusal {
  readonly checks: readonly Check[]
  /** These three are by `performance.now`. */
  readonly sentAt: number
  readonly heardAt: number
  readonly until: number
}

/** A map that keeps what is put in it for at least `MEMORY_MS`, and drops it in bulk. */
class Recent<V> {
  private young = new Map<string, V>()
  private old = new Map<string, V>()
  private turnAt = 0

  get empty(): boolean {
    return this.young.size === 0 && this.old.size === 0
  }

  get(key: string): V | undefined {
    return this.young.get(key) ?? this.old.get(key)
  }

  set(key: string, value: V, now: number): void {
    this.age(now)
    this.young.set(key, value)
  }

  delete(key: string): void {
    this.young.delete(key)
    this.old.delete(key)
  }

  age(now: number): void {
    if (now < this.turnAt) return
    this.old = this.young
    this.young = new Map()
    this.turnAt = now + MEMORY_MS
  }
}

/** The short local memory of refusals, which keeps a flood from one client off Redis. */
export class Refusals {
  /** By the first key that refused. */
  private readonly refusals = new Recent<Refusal>()
  /** When this process last gave something back to a key, or banned it. */
  private readonly changes = new Recent<number>()

  remember(checks: readonly Check[], places: readonly Place[], sentAt: number): void {
    const index = checks.findIndex(refuses)
    if (index < 0) return
    const heardAt = performance.now()
    // Redis's clock is cut to whole milliseconds, so a wait may end up to one sooner than it says.
    const waitsMs = checks.map((check) => (check.reason === undefined ? MEMORY_MS : check.retryAfterMs - 1))
    const until = sentAt + Math.min(MEMORY_MS, ...waitsMs)
    if (until > heardAt) this.refusals.set(places[index]!.key, { checks, sentAt, heardAt, until }, heardAt)
  }

  change(place: Place): void {
    const now = performance.now()
    this.changes.set(place.key, now, now)
  }

  /** Answers the checks if the very same call has just been refused. */
  repeat(checks: readonly Check[], places: readonly Place[]): boolean {
    if (this.refusals.empty) return false
    const now = performance.now()
    this.refusals.age(now)
    for (const { key } of places) {
      const refusal = this.refusals.get(key)
      if (refusal === undefined) continue
      if (now < refusal.until && this.fits(refusal, checks, places)) {
        const elapsedMs = Math.floor(now - refusal.heardAt)
        for (let i = 0; i < checks.length; i++) age(copyAnswer(refusal.checks[i]!, checks[i]!), elapsedMs)
        return true
      }
      // This call goes to Redis, and may change what the refusal says is left.
      this.refusals.delete(key)
    }
    return false
  }

  private fits(refusal: Refusal, checks: readonly Check[], places: readonly Place[]): boolean {
    if (refusal.checks.length !== checks.length) return false
    for (let i = 0; i < checks.length; i++) {
      const then = refusal.checks[i]!
      const { rule, key, cost, limit, capacity } = checks[i]!
      if (then.rule !== rule || then.key !== key) return false
      if (then.cost !== cost || then.limit !== limit || then.capacity !== capacity) return false
      // A rule that had room doesn't bear on the refusal, and on a Cluster has always just been refunded.
      if (then.reason !== undefined && (this.changes.get(places[i]!.key) ?? -1) >= refusal.sentAt)
        return false
    }
    return true
  }
}

function age(check: Check, elapsedMs: number): void {
  check.decidedAt += elapsedMs
  // The wait for a slot is the same guess at any time.
  if (check.rule.holdsSlots && check.reason !== 'banned') check.resetAt += elapsedMs
  else if (check.reason !== undefined) check.retryAfterMs -= elapsedMs
}
