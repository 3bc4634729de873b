import { divideDown, divideUp } from '../exact.js'
import type { State } from '../state.js'
import type { Algorithm } from './algorithm.js'
import { evenPeriods, type Periods } from './periods.js'

/**
 * Spent is previous × (share of this window still to come) + current.
 * `state.used` is the current window's total, and `state.carry` the previous one's.
 */
export class SlidingWindow implements Algorithm {
  readonly periods: Periods

  constructor(private readonly windowMs: number) {
    this.periods = evenPeriods(windowMs)
  }

  advance(state: State, now: number): void {
    const start = this.periods.startOf(now)
    if (state.at >= start) return
    state.carry = state.at >= start - this.windowMs ? state.used : 0
    state.used = 0
  }

  spent(state: State): number {
    if (state.carry === 0) return state.used
    return state.used + divideUp(state.carry, this.resetAt(state) - state.at, 0, this.windowMs)
  }

  charge(state: State, amount: number): void {
    state.used += amount
  }

  refund(state: State, amount: number, chargedAt: number): void {
    const start = this.periods.startOf(state.at)
    if (chargedAt >= start) state.used = Math.max(state.used - amount, 0)
    else if (chargedAt >= start - this.windowMs) state.carry = Math.max(state.carry - amount, 0)
  }

  readyAt(state: State, amount: number): number {
    const { windowMs } = this
    const end = this.resetAt(state)
    // Either the previous window fades far enough during this one, or this one must during the next.
    return state.used <= amount
      ? end - divideDown(amount - state.used, windowMs, 0, state.carry)
      : end + windowMs - divideDown(amount, windowMs, 0, state.used)
  }

  resetAt(state: State): number {
    return this.periods.endOf(state.at)
  }

  emptyAt(state: State): number {
    return this.resetAt(state) + (state.used > 0 ? this.windowMs : 0)
  }
}
