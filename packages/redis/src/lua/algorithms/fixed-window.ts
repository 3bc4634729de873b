import type { LuaAlgorithm } from './algorithm.js'
import { calendarPeriods, evenPeriods } from './periods.js'

/** Core's `algorithms/fixed-window.ts`, in Lua. */
export const fixedWindow: LuaAlgorithm = {
  prepare: evenPeriods,
  advance: 'if at < periodStart then used = 0 end',
  spent: 'spent = used',
  charge: 'used = used + amount',
  refund: 'if chargedAt >= periodStart then used = math.max(used - amount, 0) end',
  readyAt: 'readyAt = periodEnd',
  resetAt: 'resetAt = periodEnd',
  emptyAt: 'emptyAt = periodEnd',
}

export const calendar: LuaAlgorithm = { ...fixedWindow, prepare: calendarPeriods }
