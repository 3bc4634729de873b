import { divideDown, divideUp, remainder } from '../exact.js'
import type { State } from '../state.js'
import type { Algorithm } from './algorithm.js'

/** A huge debt at a slow rate can outlast any `Date`. Waits stop here, at some 126,000 years. */
const MAX_WAIT_MS = 4e15

/**
 * Both buckets. What is spent drains continuously, at `limit` per window: a token bucket calls it
 * the tokens that are missing, and a leaky bucket the work that is queued.
 *
 * The exact level is `state.used − state.carry / window`. Carrying that remainder is what keeps
 * frequent calls from losing drain time to rounding.
 */
export class Bucket implements Algorithm {
  constructor(private readonly windowMs: number) {}

  advance(state: State, now: number): void {
    if (state.used === 0 || now === state.at) return
    const elapsedMs = now - state.at
    const drained = divideDown(elapsedMs, state.limit, state.carry, this.windowMs)
    state.carry = remainder(elapsedMs, state.limit, state.carry, this.windowMs)
    this.refund(state, drained)
  }

  spent(state: State): number {
    return state.used
  }

  charge(state: State, amount: number): void {
    state.used += amount
  }

  refund(state: State, amount: number): void {
    state.used = Math.max(state.used - amount, 0)
    if (state.used === 0) state.carry = 0
  }

  readyAt(state: State, amount: number): number {
    const waitMs = divideUp(state.used - amount, this.windowMs, -state.carry, state.limit)
    return state.at + Math.min(waitMs, MAX_WAIT_MS)
  }

  resetAt(state: State): number {
    return state.used === 0 ? state.at : this.emptyAt(state)
  }

  emptyAt(state: State): number {
    return this.readyAt(state, 0)
  }
}
