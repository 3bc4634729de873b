/**
 * What is known about one key under one rule. Stores keep these numbers however they like, and fill
 * a reusable `State` with them for the length of a call. All zeros is a key never seen.
 */
export class State {
  /** The key's own time, in epoch ms. It never runs backwards. */
  at = 0
  /** The amount that counts against the limit. */
  used = 0
  /** What `used` leaves over: a sliding window's previous total, or a bucket's undrained fraction. */
  carry = 0
  /** The highest limit asked under since the last charge, that charge included. Buckets drain at that rate. */
  limit = 0
  /** Sliding log only: its entries, as a flat list of times and amounts. */
  log: number[] | undefined = undefined
  /** Changes whenever the count starts from nothing, so an old refund can't credit a new count. */
  generation = 0
  /** When the last ban or lockout ends. */
  bannedUntil = 0
  /** How many lockouts of the ladder the key has had. */
  strikes = 0
  /** From this time on the state says nothing, and the store may drop it. */
  expiresAt = 0
  /** How much a full store should want to keep the key: see `eviction.ts`. */
  evictionPriority = 0

  /** Where the entries of `log` start that still count. A log has nothing to carry, so stores keep this in its place. */
  get logStart(): number {
    return this.carry
  }

  set logStart(index: number) {
    this.carry = index
  }

  clearCount(): void {
    this.used = 0
    this.carry = 0
    this.log = undefined
    this.generation = 0
  }

  clear(): void {
    this.clearCount()
    this.at = 0
    this.limit = 0
    this.bannedUntil = 0
    this.strikes = 0
    this.expiresAt = 0
    this.evictionPriority = 0
  }
}
