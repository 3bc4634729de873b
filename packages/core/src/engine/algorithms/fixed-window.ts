import type { State } from '../state.js'
import type { Algorithm } from './algorithm.js'
import type { Periods } from './periods.js'

/** Spent is what this period has used. Over calendar periods, this is the `calendar` algorithm. */
export class FixedWindow implements Algorithm {
  constructor(readonly periods: Periods) {}

  advance(state: State, now: number): void {
    if (state.at < this.periods.startOf(now)) state.used = 0
  }

  spent(state: State): number {
    return state.used
  }

  charge(state: State, amount: number): void {
    state.used += amount
  }

  refund(state: State, amount: number, chargedAt: number): void {
    if (chargedAt >= this.periods.startOf(state.at)) state.used = Math.max(state.used - amount, 0)
  }

  readyAt(state: State): number {
    return this.resetAt(state)
  }

  resetAt(state: State): number {
    return this.periods.endOf(state.at)
  }

  emptyAt(state: State): number {
    return this.resetAt(state)
  }
}
