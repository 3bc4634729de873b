// What can be said of a call's wait without asking the store.
import { SLOT_RETRY_MS } from '../engine/algorithms/concurrency.js'
import { type Ask, type Check, checkOf } from '../engine/op.js'
import { precedes } from './heap.js'
import type { Line, Refusal } from './line.js'
import type { Waiter } from './waiter.js'

/** How long the store's word is relied on. A refund by another process is noticed within this time. */
export const RECHECK_MS = 2000

/** No calendar period is shorter, even where the clocks change. */
const SHORTEST_DAY_MS = 22 * 3_600_000

/** The time before which a call can't start, if the calls ahead of it in `line` are all served. */
export function earliestStart<S>(waiter: Waiter<S>, line: Line): number {
  const { reservation } = line
  if (reservation === undefined || !reservation.certain || precedes(waiter, reservation.waiter)) return 0
  if (reservation.waiter === waiter || reservation.check.reason !== 'limit') return reservation.readyAt

  const group = waiter.group!
  const index = group.lines.indexOf(line)
  const { cost, limit, capacity, rule } = waiter.checks[index]!
  const firstCost = reservation.check.cost
  // Only the calls of its own group are sure to go first. Others may step aside for a limit of their own.
  const queued = waiter.counted || waiter.priority > group.lowestPriority ? 0 : group.backlog[index]!
  const ahead = reservation.waiter.group === group ? Math.max(queued, firstCost) : queued + firstCost

  const { kind, windowMs } = rule.spec
  if (kind === 'fixed-window' || kind === 'sliding-log' || kind === 'calendar') {
    const windows = Math.ceil((ahead + cost) / capacity) - 1
    return reservation.readyAt + windows * (kind === 'calendar' ? SHORTEST_DAY_MS : windowMs)
  }
  // A paced call starts once those before it have drained. Any other needs room for itself too.
  const toDrain = rule.queues && waiter.paces ? ahead : ahead + cost - firstCost
  return reservation.readyAt + Math.max(Math.floor((toDrain * windowMs) / limit) - 1, 0)
}

/** A refusal that the store has just given to another call, and that holds for this one past its deadline. */
export function hopelessLine<S>(waiter: Waiter<S>): Line | undefined {
  const { deadlineAt = Infinity, checks } = waiter
  return waiter.group!.lines.find((line, index) => {
    const refusal = line?.lastRefusal
    return refusal !== undefined && refusal.readyAt > deadlineAt && covers(refusal, checks[index]!)
  })
}

function covers({ certain, heardAt, check: refused }: Refusal, check: Ask): boolean {
  if (!certain || Date.now() - heardAt >= RECHECK_MS) return false
  if (refused.reason === 'banned') return true
  return check.cost >= refused.cost && check.limit <= refused.limit && check.capacity <= refused.capacity
}

/** The refusal of a call that gives up in `line`, made from what the store last said about that. */
export function refusalIn<S>(line: Line, waiter: Waiter<S>, storeNow: number): Check {
  const ask = waiter.checks[waiter.group!.lines.indexOf(line)]!
  const last = line.reservation ?? line.lastRefusal
  const now = Date.now()
  const readyAt = Math.max(earliestStart(waiter, line), last?.readyAt ?? 0)
  const decidedAt = last === undefined ? storeNow : last.check.decidedAt + now - last.heardAt
  const retryAfterMs = Math.max(last === undefined || ask.rule.holdsSlots ? SLOT_RETRY_MS : 1, readyAt - now)
  const reason = ask.capacity === Infinity ? 'banned' : (last?.check.reason ?? 'limit')
  return refusalOf(ask, reason, decidedAt, retryAfterMs, last?.check.degraded)
}

export function refusalOf(
  ask: Ask,
  reason: Check['reason'],
  decidedAt: number,
  retryAfterMs: number,
  degraded = false,
): Check {
  const resetAt = decidedAt + retryAfterMs
  return checkOf(ask, {
    reason,
    available: 0,
    decidedAt,
    resetAt,
    retryAfterMs,
    delayMs: 0,
    degraded,
    chargedAt: 0,
    generation: 0,
  })
}
