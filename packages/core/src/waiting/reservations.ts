// Which lines a refused call reserves.
import type { Member, Refusal } from './line.js'
import type { Lines } from './lines.js'

/** A call that has changed lines this often is being passed back and forth between them. */
const MOVES_BEFORE_KEEPING = 2

/**
 * Reserves the lines for which a call has the longest wait. It leaves the others free: a shared rule that
 * is full for a second must not be held by a user whose own limit is spent for an hour.
 *
 * Cheap calls could then starve it by emptying two lines in turn. So once that has happened it keeps the
 * line that it comes from, for one wait that is no longer than it has waited already.
 *
 * @returns the reservations of later calls that it has taken over
 */
export function reserve(lines: Lines, waiter: Member, longest: readonly Refusal[]): Refusal[] {
  const { heardAt: now, readyAt } = longest[0]!
  waiter.claims ??= { lines: [], since: now, moves: 0, keepsUntil: 0 }
  const { claims } = waiter
  const wanted = longest.map(({ line }) => line)
  if (claims.lines.length === 0) claims.lines = wanted
  else {
    if (!wanted.some((line) => claims.lines.includes(line))) {
      const keeps = ++claims.moves >= MOVES_BEFORE_KEEPING && readyAt - now <= now - claims.since
      claims.keepsUntil = keeps ? readyAt : 0
    }
    if (now >= claims.keepsUntil) lines.release(waiter, wanted)
    claims.lines = [...claims.lines.filter((line) => !wanted.includes(line)), ...wanted]
  }

  const displaced: Refusal[] = []
  for (const refusal of longest) {
    const { reservation } = refusal.line
    if (reservation !== undefined && reservation.waiter !== waiter) displaced.push(reservation)
    refusal.line.reservation = refusal
  }
  return displaced
}
