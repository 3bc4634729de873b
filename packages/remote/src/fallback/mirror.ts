// The mirror is a local copy of what the store last said about each key, cut to one replica's share, so
// that an outage doesn't start from nothing. These functions keep one key's copy in step.
import {
  type AdjustOp,
  type Answer,
  type Ask,
  adjustOp,
  apply,
  type CompiledRule,
  REFUSED,
  type State,
  UNIT,
} from '@weirkit/core/internal'

/** Replies from different servers come a little out of order. A bigger step back means another clock. */
const DISORDER_MS = 1000
/** The most entries of a sliding log that one answer removes one by one. */
const MAX_TRIMMED_ENTRIES = 16

/** One replica's part of an amount: rounded up to whole units, but never more than all of it. */
export function shareOf(amount: number, replicas: number): number {
  if (amount <= 0) return Math.ceil(amount / replicas)
  return Math.min(amount, Math.ceil(amount / (UNIT * replicas)) * UNIT)
}

/** The same key and cost as `ask`, under `rule` and one replica's part of the limit. */
export function shareAsk(ask: Ask, rule: CompiledRule, replicas: number, leastCapacity = 0): Ask {
  const capacity = Math.max(shareOf(ask.capacity, replicas), leastCapacity)
  return { rule, key: ask.key, limit: shareOf(ask.limit, replicas), capacity, cost: ask.cost }
}

/** Changes what is spent by `delta`. With 0, it only brings the state up to `now`. */
function change(share: Ask, delta: number, chargedAt: number, state: State, now: number): void {
  apply(
    adjustOp(share, { chargedAt, generation: state.generation }, share.cost, share.cost + delta),
    [state],
    now,
  )
}

/** Makes `state`, which counts by `rule`, one replica's part of what the store answered. */
export function mirrorAnswer(
  ask: Ask,
  answer: Answer,
  rule: CompiledRule,
  replicas: number,
  state: State,
): void {
  const { reason, available, decidedAt: now } = answer
  const { key } = ask
  if (state.at > now + DISORDER_MS) state.clear()
  state.bannedUntil = 0
  state.strikes = 0
  // These two answers say nothing of the count.
  if (reason === 'banned' || ask.capacity === Infinity) {
    const durationMs = answer.resetAt - Math.max(now, state.at)
    apply(
      reason === 'banned' ? { kind: 'ban', rule, key, durationMs } : { kind: 'unban', rule, key },
      [state],
      now,
    )
    return
  }
  const share = replicas === 1 && rule === ask.rule ? ask : shareAsk(ask, rule, replicas)
  // Rounding up must not hand a throttled key the whole share that would let it through.
  const left = reason === 'limit' ? Math.floor(available / replicas) : shareOf(available, replicas)
  const spent = share.capacity - left
  // The slots that the store reports are all held now, so all of them count for a whole lease.
  if (ask.rule.holdsSlots) state.clearCount()
  // Only the difference is applied, so the state keeps what it knew of when the rest was spent.
  change(share, 0, now, state, now)
  if ((reason === undefined && ask.cost > 0) || share.limit > state.limit) state.limit = share.limit
  trimTo(spent, rule, state)
  change(share, Math.max(spent - rule.algorithm.spent(state), 0), now, state, now)
  if (reason === 'limit') state.evictionPriority = REFUSED
}

/** Follows a change to a charge that the store made. */
export function mirrorAdjustment(
  op: AdjustOp,
  rule: CompiledRule,
  replicas: number,
  state: State,
  now: number,
): void {
  const share = shareAsk(op, rule, replicas)
  change(share, 0, now, state, now)
  // Slots were all charged anew by the last answer, which is the log's oldest entry.
  const chargedAt = op.rule.holdsSlots ? oldestChargeAt(rule, state) : op.chargedAt
  change(share, Math.sign(op.delta) * shareOf(Math.abs(op.delta), replicas), chargedAt, state, now)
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
