// The mirror is a local copy of what the store last said about each key, cut to one replica's share, so
// that an outage doesn't start from nothing. These functions keep one key's copy in step.
import type { Check } from '../../engine/check.js'
import { REFUSED } from '../../engine/eviction.js'
import type { State } from '../../engine/state.js'
import { adjust, ban } from '../../engine/transitions.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'
import { shareCheck, shareOf } from './shares.js'

/** Replies from different servers come a little out of order. A bigger step back means another clock. */
const DISORDER_MS = 1000

/** The most entries of a sliding log that one answer removes one by one. */
const MAX_TRIMMED_ENTRIES = 16

/** Makes `state`, which counts by `rule`, one replica's part of what the store answered in `check`. */
export function mirrorAnswer(check: Check, rule: CompiledRule, replicas: number, state: State): void {
  const { reason, decidedAt: now } = check
  const share = replicas === 1 && rule === check.rule ? check : shareCheck(check, rule, replicas)
  if (state.at > now + DISORDER_MS) state.clear()
  state.bannedUntil = 0
  state.strikes = 0
  if (reason === 'banned') {
    ban(rule, check.resetAt - Math.max(now, state.at), state, now)
    return
  }

  // Rounding up must not hand a throttled key the whole share that would let it through.
  const left =
    reason === 'limit' ? Math.floor(check.available / replicas) : shareOf(check.available, replicas)
  const spent = share.capacity - left
  // The slots that the store reports are all held now, so all of them count for a whole lease.
  if (check.rule.holdsSlots) state.clearCount()
  // Only the difference is applied, so the state keeps what it knew of when the rest was spent.
  adjust(share, 0, state, now)
  if ((reason === undefined && check.cost > 0) || share.limit > state.limit) state.limit = share.limit
  trimTo(spent, rule, state)
  adjust(share, spent - rule.algorithm.spent(state), state, now)
  if (reason === 'limit') state.evictionPriority = REFUSED
}

/** Follows a change by `delta` to a charge that the store made. */
export function mirrorAdjustment(
  check: Check,
  delta: number,
  rule: CompiledRule,
  replicas: number,
  state: State,
  now: number,
): void {
  const share = shareCheck(check, rule, replicas)
  adjust(share, 0, state, now)
  share.generation = state.generation
  // Slots were all charged anew by the last answer, which is the log's oldest entry.
  share.chargedAt = check.rule.holdsSlots ? oldestChargeAt(rule, state) : check.chargedAt
  adjust(share, Math.sign(delta) * shareOf(Math.abs(delta), replicas), state, now)
}

function oldestChargeAt({ algorithm, spec }: CompiledRule, state: State): number {
  return algorithm.resetAt(state) - spec.windowMs
}

/** Takes charges off until no more than `amount` is spent: a log's oldest, or this window's. */
function trimTo(amount: number, rule: CompiledRule, state: State): void {
  const { algorithm } = rule
  for (let spent = algorithm.spent(state), trimmed = 0; spent > amount; trimmed++) {
    if (trimmed === MAX_TRIMMED_ENTRIES) {
      // The caller charges `amount` again as of now, which can only make it count for longer.
      state.clearCount()
      return
    }
    const before = spent
    algorithm.refund(state, spent - amount, oldestChargeAt(rule, state))
    spent = algorithm.spent(state)
    if (spent < before) continue
    // All that is left is a sliding window's previous one.
    state.carry = Math.max(Math.floor(state.carry * (amount / spent)) - 1, 0)
    return
  }
}
