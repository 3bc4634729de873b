import type { State } from '../state.js'
import type { Algorithm } from './algorithm.js'

/** Nobody knows when a slot will come free, so a refusal suggests this wait. */
export const SLOT_RETRY_MS = 1000

/**
 * Spent is the slots held, and time frees none. A store whose holders can die apart from it (another
 * thread, process or machine) tracks them, and refunds what the dead ones held.
 */
export class Concurrency implements Algorithm {
  advance(): void {}

  spent(state: State): number {
    return state.used
  }

  charge(state: State, amount: number): void {
    state.used += amount
  }

  refund(state: State, amount: number): void {
    state.used = Math.max(state.used - amount, 0)
  }

  readyAt(state: State): number {
    return state.at + SLOT_RETRY_MS
  }

  resetAt(state: State): number {
    return state.at
  }

  emptyAt(): number {
    return Infinity
  }
}
