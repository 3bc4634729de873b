import { sortedSetMethods } from '../entries.js'
import type { LuaAlgorithm } from './algorithm.js'

/** Core's `algorithms/sliding-log.ts`, in Lua. An entry is labelled with its millisecond. */
export const slidingLog: LuaAlgorithm = {
  ...sortedSetMethods,

  charge: `
    local before = used > 0 and entries.take(key, at + spanMs) or 0
    entries.add(key, used, digits(at), before + amount, at + spanMs)
    used = used + amount`,

  refund: `
    local endsAt = chargedAt + spanMs
    local before = endsAt > at and entries.take(key, endsAt) or 0
    if before > amount then entries.add(key, used, digits(chargedAt), before - amount, endsAt) end
    used = used - math.min(amount, before)`,

  readyAt: 'readyAt = entries.timeToFree(key, at, used - amount)',

  resetAt: 'resetAt = used == 0 and at or entries.timeToFree(key, at, 1)',
}
