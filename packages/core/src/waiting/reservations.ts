// Which lines a refused call reserves.
import { type Check, refuses } from '../engine/op.js'
import type { Member, Refusal } from './line.js'
import { isReservedAgainst, type Lines } from './lines.js'

/** A line is reserved through another wait that is at most this many times the longest wait for itself. */
const MAX_WAIT_RATIO = 2

/**
 * Brings a call's `refusals` up to date with an answer of the store, and returns them.
 *
 * @param isOutdated whether something was given back while the store was answering
 */
export function recordRefusals(waiter: Member, checks: readonly Check[], isOutdated: boolean): Refusal[] {
  const heardAt = Date.now()
  const refusals: Refusal[] = []
  for (const [index, check] of checks.entries()) {
    const line = waiter.group!.lines[index]!
    const last = waiter.refusals?.find((refusal) => refusal.line === line)
    if (refuses(check)) {
      const readyAt = heardAt + check.retryAfterMs
      const certain = !isOutdated && !check.degraded && (check.reason === 'banned' || !check.rule.holdsSlots)
      const since = (last === line.reservation ? last?.since : undefined) ?? heardAt
      const longestMs = Math.max(readyAt - since, last?.longestMs ?? 0)
      line.lastRefusal = { waiter, line, check, heardAt, readyAt, certain, since, longestMs }
      refusals.push(line.lastRefusal)
    } else if (last !== undefined) {
      last.readyAt = Math.min(last.readyAt, heardAt)
      last.certain = false
      last.since = undefined
      refusals.push(last)
    }
  }
  waiter.refusals = refusals.sort((a, b) => b.readyAt - a.readyAt)
  return refusals
}

/**
 * Reserves the lines that have refused a call, even those that have room for it by now. Otherwise cheap
 * calls could starve it, by emptying each line while it waits for the other.
 *
 * @returns the reservations of later calls that it has taken over
 */
export function reserve(lines: Lines, waiter: Member): Refusal[] {
  const refusals = waiter.refusals!
  const displaced: Refusal[] = []
  for (const refusal of refusals) {
    const { line } = refusal
    if (refusals.some((other) => outlasts(other, refusal))) lines.release(waiter, line)
    else if (!isReservedAgainst(line, waiter)) {
      if (line.reservation && line.reservation.waiter !== waiter) displaced.push(line.reservation)
      line.reservation = refusal
    }
  }
  return displaced
}

/**
 * Whether a call leaves the line of `refusal` to others, because it still has `wait` before it. A user who waits
 * on their own limit must hold up nobody else, and that limit is one which no other group needs, or which
 * takes far longer. The call can't starve for this: it keeps the slower line while it waits for the quicker.
 */
function outlasts(wait: Refusal, refusal: Refusal): boolean {
  if (wait.since === undefined || wait.readyAt <= refusal.readyAt) return false
  return !wait.line.shared || wait.readyAt - wait.since > MAX_WAIT_RATIO * refusal.longestMs
}
