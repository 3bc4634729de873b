// What each call does to a key's state, whatever the algorithm and wherever the state is kept.
// A store loads the states, calls one of these, and saves them, or drops those that have expired.
import { randomInt } from 'node:crypto'
import { MAX_AMOUNT, UNIT } from './amounts.js'
import type { Check } from './check.js'
import type { Counter } from './counter.js'
import { DAY_MS } from './duration.js'
import { BANNED, EXHAUSTED, REFUSED } from './eviction.js'
import type { State } from './state.js'

/** How long after its last lockout a key keeps its place on the ladder. */
export const LADDER_MEMORY_MS: number = DAY_MS

const EPOCHS = 2 ** 30

// Starts anywhere, so threads that share a table don't hand out the same epochs.
let lastEpoch = randomInt(EPOCHS)

/** Answers `checks[i]` from `states[i]`. After a peek, the states must not be saved. */
export function decide(checks: readonly Check[], states: readonly State[], now: number, peek: boolean): void {
  let admitted = true
  let mayLockOut = !peek
  for (let i = 0; i < checks.length; i++) {
    const check = checks[i]!
    assess(check, states[i]!, now)
    if (check.reason === undefined || check.counter.shadow) continue
    admitted = false
    if (check.reason === 'too-costly') mayLockOut = false
  }
  for (let i = 0; i < checks.length; i++) {
    const check = checks[i]!
    const state = states[i]!
    if (check.reason !== undefined) refuse(check, state, mayLockOut)
    else pass(check, state, admitted, peek)
    const spent = check.capacity - check.available
    markExpiry(check.counter, state)
    if (check.reason === 'limit') state.pressure = REFUSED
    else markPressure(check, state, spent)
  }
}

/** Changes the charge of an admitted check by `delta`. */
export function adjust(check: Check, delta: number, state: State, now: number): void {
  const { counter } = check
  catchUp(counter, state, now)
  if (state.epoch === 0) state.limit = check.limit || UNIT
  const stillCounts = state.epoch !== 0 && state.epoch === check.epoch
  if (delta < 0) {
    if (stillCounts) counter.algorithm.refund(state, -delta, check.chargedAt)
  } else if (stillCounts || !counter.holdsSlots) {
    // Slots added to a count that was reset could never be released.
    charge(counter, state, Math.min(delta, MAX_AMOUNT - state.used))
  }
  const spent = counter.algorithm.spent(state)
  if (spent === 0) state.clearCount()
  markExpiry(counter, state)
  markPressure(check, state, spent)
}

/** Bans a key from now on. It never shortens a ban, and leaves the count as it is. */
export function ban(counter: Counter, durationMs: number, state: State, now: number): void {
  catchUp(counter, state, now)
  state.bannedUntil = Math.max(state.bannedUntil, state.at + durationMs)
  markExpiry(counter, state)
  state.pressure = BANNED
}

/** Brings a state up to `now`, and returns what is spent. Afterwards, epoch 0 means nothing is. */
function catchUp({ algorithm }: Counter, state: State, now: number): number {
  if (now > state.at) {
    algorithm.advance(state, now)
    state.at = now
  }
  if (state.bannedUntil !== 0 && state.at >= banForgottenAt(state)) {
    state.bannedUntil = 0
    state.strikes = 0
  }
  const spent = algorithm.spent(state)
  if (spent === 0) state.clearCount()
  return spent
}

function assess(check: Check, state: State, now: number): void {
  const spent = catchUp(check.counter, state, now)
  // A limit of 0 is no rate to drain at, so a suspended key keeps the one it had.
  if (check.limit > 0) state.limit = check.limit
  check.decidedAt = now
  check.chargedAt = state.at
  check.available = check.capacity - spent
  if (check.cost > check.capacity) check.reason = 'too-costly'
  else if (state.at < state.bannedUntil) check.reason = 'banned'
  else if (check.cost > check.available && check.cost > 0) check.reason = 'limit'
}

/** Finishes a check whose own rule has room. `admitted` says whether all the others have too. */
function pass(check: Check, state: State, admitted: boolean, peek: boolean): void {
  const { counter } = check
  if (admitted && check.cost > 0) {
    if (counter.queues) check.delayMs = counter.algorithm.resetAt(state) - state.at
    if (!peek) {
      charge(counter, state, check.cost)
      check.available -= check.cost
      check.epoch = state.epoch
    }
  }
  check.resetAt = counter.holdsSlots ? check.decidedAt : counter.algorithm.resetAt(state)
}

function refuse(check: Check, state: State, mayLockOut: boolean): void {
  const { algorithm, shadow, spec, holdsSlots } = check.counter
  const now = check.decidedAt
  if (check.reason === 'limit' && mayLockOut && spec.ladderMs.length > 0 && !shadow) {
    state.strikes = Math.min(state.strikes + 1, spec.ladderMs.length)
    state.bannedUntil = state.at + spec.ladderMs[state.strikes - 1]!
    state.clearCount()
    check.reason = 'banned'
    check.available = check.capacity
  }

  if (check.reason === 'too-costly') {
    check.resetAt = holdsSlots ? now : algorithm.resetAt(state)
    check.retryAfterMs = Infinity
  } else {
    let readyAt = now
    if (check.cost > check.available && check.cost > 0) {
      readyAt = algorithm.readyAt(state, check.capacity - check.cost)
      // The wait for a slot is a guess, which a clock that stepped back should not lengthen.
      if (holdsSlots) readyAt -= state.at - now
    }
    check.resetAt = check.reason === 'banned' ? Math.max(readyAt, state.bannedUntil) : readyAt
    check.retryAfterMs = check.resetAt - now
  }
  if (state.at < state.bannedUntil) check.available = 0
}

function charge(counter: Counter, state: State, amount: number): void {
  if (amount === 0) return
  if (state.epoch === 0) {
    lastEpoch = (lastEpoch % EPOCHS) + 1
    state.epoch = lastEpoch
  }
  counter.algorithm.charge(state, amount)
}

function banForgottenAt(state: State): number {
  return state.bannedUntil + (state.strikes > 0 ? LADDER_MEMORY_MS : 0)
}

/** A state that holds nothing expires at 0. */
function markExpiry(counter: Counter, state: State): void {
  state.expiresAt = state.epoch === 0 ? 0 : counter.algorithm.emptyAt(state)
  if (state.bannedUntil !== 0) state.expiresAt = Math.max(state.expiresAt, banForgottenAt(state))
}

function markPressure(check: Check, state: State, spent: number): void {
  if (state.bannedUntil !== 0) state.pressure = BANNED
  else if (spent + Math.min(check.cost, spent) > check.capacity || check.counter.holdsSlots) {
    state.pressure = EXHAUSTED
  } else state.pressure = spent > 0 ? spent / check.capacity : 0
}
