// Under a `limit` function, the clients at one address have budgets of different sizes. If their ceiling counted
// units, a large plan's calls would use up a small plan's ceiling. So in the store it counts each call as a share of
// its own budget, and holds `rule.scale` whole budgets. Everything outside the store sees the caller's own units.
import { MAX_AMOUNT, MAX_LIMIT, UNIT } from '../engine/amounts.js'
import { divideDown } from '../engine/exact.js'
import type { Answer, Ask, KeyStatus, Op, Result } from '../engine/op.js'

/** The amount that stands for one whole budget. It is stored data. */
const WHOLE = 1e9

/** A limit of 0 or `Infinity` has no shares, and needs none. */
function hasShares({ rule, capacity }: Ask): boolean {
  return rule.countsShares && capacity > 0 && capacity < Infinity
}

/** Rounded down, so that the shares of a whole budget never add up to more than one. */
function shareOf(amount: number, { rule, capacity }: Ask): number {
  return Math.min(divideDown(amount, WHOLE * rule.scale, 0, capacity), MAX_AMOUNT)
}

function askInShares<A extends Ask>(ask: A): A {
  if (!hasShares(ask)) return ask
  const limit = Math.min(Math.max(shareOf(ask.limit, ask), 1), MAX_LIMIT * UNIT)
  return { ...ask, limit, capacity: WHOLE * ask.rule.scale, cost: shareOf(ask.cost, ask) }
}

/** The operation as the store is to see it. */
export function inShares(op: Op): Op {
  if (op.kind === 'decide') return op.asks.some(hasShares) ? { ...op, asks: op.asks.map(askInShares) } : op
  if (op.kind !== 'adjust' || !hasShares(op)) return op
  return { ...askInShares(op), delta: shareOf(op.cost + op.delta, op) - shareOf(op.cost, op) }
}

/** The result of `inShares(op)` in the caller's units. An inspection has no caller, so it counts whole budgets. */
export function inUnits(result: Result, op: Op): Result {
  if (op.kind === 'inspect' && op.rule.countsShares) {
    const status = result as KeyStatus
    return { ...status, spent: Math.ceil((status.spent * UNIT) / WHOLE) }
  }
  if (op.kind !== 'decide') return result
  return (result as Answer[]).map((answer, index) => {
    const ask = op.asks[index]!
    if (!hasShares(ask)) return answer
    return {
      ...answer,
      available: Math.floor((answer.available / (WHOLE * ask.rule.scale)) * ask.capacity + 1e-6),
    }
  })
}
