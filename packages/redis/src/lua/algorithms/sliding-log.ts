import { journaled } from '../journal.js'
import type { Twin } from './twin.js'

/** The twin of core's `algorithms/sliding-log.ts`. An entry is labelled with its millisecond. */
export const slidingLog: Twin = {
  ...journaled,

  charge: `
    local before = used > 0 and journal.take(key, at + spanMs) or 0
    journal.add(key, used, digits(at), before + amount, at + spanMs)
    used = used + amount`,

  refund: `
    local endsAt = chargedAt + spanMs
    local before = endsAt > at and journal.take(key, endsAt) or 0
    if before > amount then journal.add(key, used, digits(chargedAt), before - amount, endsAt) end
    used = used - math.min(amount, before)`,

  readyAt: 'readyAt = journal.timeToShed(key, at, used - amount)',

  resetAt: 'resetAt = used == 0 and at or journal.timeToShed(key, at, 1)',
}
