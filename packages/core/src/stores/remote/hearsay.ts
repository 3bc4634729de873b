// Keeps a local state in step with what a remote store says, so an outage doesn't start from nothing.
import type { Check } from '../../engine/check.js'
import { REFUSED } from '../../engine/eviction.js'
import type { State } from '../../engine/state.js'
import { adjust, ban } from '../../engine/transitions.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'
import { sharedCheck, shareOf } from './shares.js'

/** Replies from different servers come a little out of order. More than this is another clock. */
const DISORDER_MS = 1000

/** Makes `state` one replica's part of what the store answered in `check`. */
export function hearAnswer(check: Check, replicas: number, state: State): void {
  const { rule, reason, decidedAt: now } = check
  const shared = replicas === 1 ? check : sharedCheck(check, replicas)
  if (state.at > now + DISORDER_MS) state.clear()
  state.bannedUntil = 0
  state.strikes = 0
  if (reason === 'banned') {
    // The answer hides the count, but a lockout is known to clear it.
    if (rule.spec.ladderMs.length > 0) state.clearCount()
    ban(rule, check.resetAt - Math.max(now, state.at), state, now)
    return
  }

  // Rounding up must not hand a throttled key the whole share that would let it through.
  const left =
    reason === 'limit' ? Math.floor(check.available / replicas) : shareOf(check.available, replicas)
  const spent = shared.capacity - left
  if (rule.holdsSlots) {
    hearSlots(shared, spent, state, now)
    return
  }

  // Only the difference is applied, so the state keeps what it knew of when the rest was spent.
  adjust(shared, 0, state, now)
  if (shared.limit > 0) state.limit = shared.limit
  trimTo(spent, rule, state)
  adjust(shared, spent - rule.algorithm.spent(state), state, now)
  if (reason === 'limit') state.evictionPriority = REFUSED
}

/** Follows a change to a charge that the store made. */
export function hearAdjustment(
  check: Check,
  delta: number,
  replicas: number,
  state: State,
  now: number,
): void {
  const shared = sharedCheck(check, replicas)
  shared.generation = state.generation
  if (check.rule.holdsSlots) {
    hearSlots(shared, Math.max(state.carry + delta, 0), state, now, state.used - state.carry)
  } else adjust(shared, Math.sign(delta) * shareOf(Math.abs(delta), replicas), state, now)
}

/**
 * Nobody tells this process when others release their slots, so those it heard of count for one lease.
 * They are `state.carry` of `state.used`, and `state.log` holds the time at which to forget them.
 */
function hearSlots(check: Check, heard: number, state: State, now: number, takenLocally = 0): void {
  const forgetAt = now + check.rule.spec.leaseMs
  state.used = heard + takenLocally
  state.carry = heard
  state.log = [forgetAt]
  state.generation ||= -1
  adjust(check, 0, state, now)
  if (heard > 0 && takenLocally === 0) state.expiresAt = Math.max(forgetAt, state.bannedUntil)
}

export function forgetOldSlots(check: Check, state: State, now: number): void {
  if (state.log !== undefined && now >= state.log[0]!) {
    state.used = Math.max(state.used - state.carry, 0)
    state.carry = 0
    state.log = undefined
  }
  adjust(check, 0, state, now)
}

/** Takes charges off until no more than `amount` is spent: a log's oldest, or this window's. */
function trimTo(amount: number, { algorithm, spec }: CompiledRule, state: State): void {
  let spent = algorithm.spent(state)
  while (spent > amount) {
    const before = spent
    algorithm.refund(state, spent - amount, algorithm.resetAt(state) - spec.windowMs)
    spent = algorithm.spent(state)
    if (spent < before) continue
    // All that is left is a sliding window's previous one.
    state.carry = Math.max(Math.floor(state.carry * (amount / spent)) - 1, 0)
    return
  }
}
