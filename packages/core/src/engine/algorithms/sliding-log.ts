import type { State } from '../state.js'
import type { Algorithm } from './algorithm.js'

/** An entry is two numbers of `state.log`: a time, then the amount charged in that millisecond. */
const ENTRY = 2

const NO_ENTRIES: readonly number[] = []

/**
 * Spent is the sum of the charges made at times t with now < t + window.
 * `state.used` is that sum. `state.carry` is the index of the oldest entry that still counts: passing
 * time only moves it, so a peek leaves the log as it was.
 */
export class SlidingLog implements Algorithm {
  constructor(private readonly windowMs: number) {}

  advance(state: State, now: number): void {
    const log = state.log ?? NO_ENTRIES
    while (state.carry < log.length && log[state.carry]! + this.windowMs <= now) {
      state.used -= log[state.carry + 1]!
      state.carry += ENTRY
    }
  }

  spent(state: State): number {
    return state.used
  }

  charge(state: State, amount: number): void {
    const { log } = state
    state.used += amount
    if (log === undefined) {
      state.log = [state.at, amount]
    } else if (log[log.length - ENTRY] === state.at) {
      log[log.length - 1]! += amount
    } else {
      // Cutting off old entries only once they are half the log keeps a charge O(1) on average.
      if (state.carry * 2 >= log.length) {
        log.splice(0, state.carry)
        state.carry = 0
      }
      log.push(state.at, amount)
    }
  }

  refund(state: State, amount: number, chargedAt: number): void {
    const log = state.log ?? []
    let index = log.length - ENTRY
    while (index >= state.carry && log[index]! > chargedAt) index -= ENTRY
    if (index < state.carry || log[index] !== chargedAt) return

    const returned = Math.min(amount, log[index + 1]!)
    state.used -= returned
    log[index + 1]! -= returned
    if (log[index + 1] === 0) log.splice(index, ENTRY)
  }

  readyAt(state: State, amount: number): number {
    const log = state.log ?? NO_ENTRIES
    let index = state.carry
    for (let left = state.used - log[index + 1]!; left > amount; left -= log[index + 1]!) index += ENTRY
    return log[index]! + this.windowMs
  }

  resetAt(state: State): number {
    return state.used === 0 ? state.at : state.log![state.carry]! + this.windowMs
  }

  emptyAt(state: State): number {
    return state.log!.at(-ENTRY)! + this.windowMs
  }
}
