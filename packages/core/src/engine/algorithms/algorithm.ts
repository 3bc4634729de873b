import type { State } from '../state.js'
import type { Periods } from './periods.js'

/**
 * One way of counting. Each method is a function of a key's state, a time and an amount alone: an
 * algorithm has no clock, no store and no keys. Times are whole epoch ms and amounts whole
 * thousandths. Every method but `advance` speaks of the moment `state.at`.
 */
export interface Algorithm {
  /** How it cuts time into windows, if it does. */
  readonly periods?: Periods
  /** Lets the time from `state.at` until `now` pass. The caller then sets `state.at`. */
  advance(state: State, now: number): void
  /** The amount that counts against the limit, rounded up. */
  spent(state: State): number
  charge(state: State, amount: number): void
  /** Gives back part of a charge made at `chargedAt`, as far as it still counts. */
  refund(state: State, amount: number, chargedAt: number): void
  /** The first time at which no more than `amount` is spent. Only asked while more is. */
  readyAt(state: State, amount: number): number
  /** The time that a decision reports as `resetAt`. */
  resetAt(state: State): number
  /** The first time at which nothing is spent. Only asked while something is. */
  emptyAt(state: State): number
}
