// What each call does to a key's state, whatever the algorithm and wherever the state is kept.
// A store loads the states, calls one of these, and saves them, or drops those that have expired.
import { DAY_MS } from '../options/duration.js'
import type { CompiledRule } from '../rules/compiled-rule.js'
import { randomBelow } from '../runtime/random.js'
import type { Algorithm } from './algorithms/algorithm.js'
import { type Limits, MAX_AMOUNT, UNIT } from './amounts.js'
import { type Check, isBanCheck, type KeyStatus, type Receipt, refuses } from './check.js'
import { BANNED, EXHAUSTED, REFUSED } from './eviction.js'
import type { State } from './state.js'

/** How long after its last lockout a key keeps its place on the ladder. */
export const LADDER_MEMORY_MS: number = DAY_MS

const GENERATIONS = 2 ** 30

let lastGeneration = 0

/** Answers `checks[i]` from `states[i]`, and charges all or none. After a peek, the states must not be saved. */
export function decide(checks: readonly Check[], states: readonly State[], now: number, peek: boolean): void {
  let admitted = true
  let mayLockOut = !peek
  for (let i = 0; i < checks.length; i++) {
    const check = checks[i]!
    assess(check, states[i]!, now)
    if (!refuses(check)) continue
    admitted = false
    if (check.reason === 'too-costly') mayLockOut = false
  }
  for (let i = 0; i < checks.length; i++) {
    const check = checks[i]!
    if (check.reason === undefined) pass(check, states[i]!, admitted, peek)
    else refuse(check, states[i]!, mayLockOut)
  }
}

/**
 * The commonest case of `decide`, without its bookkeeping: one rule with a fixed limit, and a key that
 * has no ban and has room. In any other case it returns `undefined`, and the state must not be saved.
 */
export function chargeIfRoom(
  rule: CompiledRule,
  key: string,
  limits: Limits,
  cost: number,
  state: State,
  now: number,
): Receipt | undefined {
  const { algorithm } = rule
  const { limit, capacity } = limits
  if (now < state.at) return undefined
  const spent = advance(algorithm, state, now) + cost
  if (spent > capacity) return undefined
  state.limit = limit
  charge(algorithm, state, cost)
  state.expiresAt = algorithm.emptyAt(state)
  state.evictionPriority = priorityOf(spent, cost, capacity)
  return {
    key,
    limits,
    cost,
    available: capacity - spent,
    chargedAt: now,
    resetAt: algorithm.resetAt(state),
    generation: state.generation,
  }
}

/** Changes the charge of an admitted check by `delta`. */
export function adjust(check: Check, delta: number, state: State, now: number): void {
  const { rule } = check
  catchUp(rule, state, now)
  if (state.generation === 0) state.limit = check.limit || UNIT
  const stillCounts = state.generation !== 0 && state.generation === check.generation
  if (delta < 0) {
    if (stillCounts) rule.algorithm.refund(state, -delta, check.chargedAt)
  } else if (stillCounts || !rule.holdsSlots) {
    // Slots added to a count that was reset could never be released.
    charge(rule.algorithm, state, Math.min(delta, MAX_AMOUNT - state.used))
  }
  const spent = rule.algorithm.spent(state)
  if (spent === 0) state.clearCount()
  markExpiry(rule, state)
  markPriority(check, state, spent)
}

/** Bans a key from now on. It never shortens a ban, and leaves the count as it is. */
export function ban(rule: CompiledRule, durationMs: number, state: State, now: number): void {
  catchUp(rule, state, now)
  state.bannedUntil = Math.max(state.bannedUntil, state.at + durationMs)
  markExpiry(rule, state)
  state.evictionPriority = BANNED
}

/** Ends a key's ban or lockout, and forgets its place on the ladder. It leaves the count as it is. */
export function unban(rule: CompiledRule, state: State, now: number): void {
  const spent = catchUp(rule, state, now)
  state.bannedUntil = 0
  state.strikes = 0
  markExpiry(rule, state)
  state.evictionPriority = rule.holdsSlots ? EXHAUSTED : priorityOf(spent, 0, state.limit)
}

/** Says where a key stands. Afterwards, the state must not be saved. */
export function inspect(rule: CompiledRule, state: State, now: number): KeyStatus {
  const spent = catchUp(rule, state, now)
  const bannedUntil = state.at < state.bannedUntil ? state.bannedUntil : 0
  return { spent, resetAt: rule.algorithm.resetAt(state), bannedUntil }
}

/** Brings a state up to `now`, its ban too, and returns what is spent. */
function catchUp({ algorithm }: CompiledRule, state: State, now: number): number {
  const spent = advance(algorithm, state, now)
  if (state.bannedUntil !== 0 && state.at >= banForgottenAt(state)) {
    state.bannedUntil = 0
    state.strikes = 0
  }
  return spent
}

/** Brings a count up to `now`, and returns what is spent. Afterwards, generation 0 means that nothing is. */
function advance(algorithm: Algorithm, state: State, now: number): number {
  if (now > state.at) {
    algorithm.advance(state, now)
    state.at = now
  }
  const spent = algorithm.spent(state)
  if (spent === 0) state.clearCount()
  return spent
}

function assess(check: Check, state: State, now: number): void {
  const spent = catchUp(check.rule, state, now)
  // Only a charge lowers a bucket's rate, so what was taken under a higher limit drains at that.
  if (check.limit > state.limit) state.limit = check.limit
  check.decidedAt = now
  check.chargedAt = state.at
  check.available = check.capacity - spent
  if (check.cost > check.capacity) check.reason = 'too-costly'
  else if (state.at < state.bannedUntil) check.reason = 'banned'
  else if (check.cost > check.available && check.cost > 0) check.reason = 'limit'
}

/** Finishes a check whose own rule has room. `admitted` says whether all the others have too. */
function pass(check: Check, state: State, admitted: boolean, peek: boolean): void {
  const { rule } = check
  if (admitted && check.cost > 0) {
    state.limit = check.limit
    if (rule.queues) check.delayMs = rule.algorithm.resetAt(state) - state.at
    if (!peek) {
      charge(rule.algorithm, state, check.cost)
      check.available -= check.cost
      check.generation = state.generation
    }
  }
  check.resetAt = rule.holdsSlots ? check.decidedAt : rule.algorithm.resetAt(state)
  markExpiry(rule, state)
  markPriority(check, state, check.capacity - check.available)
}

function refuse(check: Check, state: State, mayLockOut: boolean): void {
  const { algorithm, shadow, spec, holdsSlots } = check.rule
  const now = check.decidedAt
  if (check.reason === 'limit' && mayLockOut && spec.ladderMs.length > 0 && !shadow) {
    state.strikes = Math.min(state.strikes + 1, spec.ladderMs.length)
    state.bannedUntil = state.at + spec.ladderMs[state.strikes - 1]!
    check.reason = 'banned'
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
  markExpiry(check.rule, state)
  if (check.reason === 'limit') state.evictionPriority = REFUSED
  else markPriority(check, state, check.capacity - check.available)
}

function charge(algorithm: Algorithm, state: State, amount: number): void {
  if (amount === 0) return
  if (state.generation === 0) state.generation = nextGeneration()
  algorithm.charge(state, amount)
}

/** Generations start at a random number, so that threads which share a table don't hand out the same ones. */
function nextGeneration(): number {
  lastGeneration = ((lastGeneration || randomBelow(GENERATIONS)) % GENERATIONS) + 1
  return lastGeneration
}

/** When a ban, and the place on the ladder that goes with it, stop mattering. */
export function banForgottenAt(state: State): number {
  return state.bannedUntil + (state.strikes > 0 ? LADDER_MEMORY_MS : 0)
}

/** A state that holds nothing expires at 0. */
function markExpiry(rule: CompiledRule, state: State): void {
  state.expiresAt = state.generation === 0 ? 0 : rule.algorithm.emptyAt(state)
  if (state.bannedUntil !== 0) state.expiresAt = Math.max(state.expiresAt, banForgottenAt(state))
}

function markPriority(check: Check, state: State, spent: number): void {
  if (state.bannedUntil !== 0) state.evictionPriority = BANNED
  // A ban check knows no limit to weigh the count against.
  else if (isBanCheck(check)) return
  else if (check.rule.holdsSlots) state.evictionPriority = EXHAUSTED
  else state.evictionPriority = priorityOf(spent, check.cost, check.capacity)
}

function priorityOf(spent: number, cost: number, capacity: number): number {
  if (spent + Math.min(cost, spent) > capacity) return EXHAUSTED
  return spent > 0 ? spent / capacity : 0
}
