import { calendarPeriods, evenPeriods } from './periods.js'
import type { Twin } from './twin.js'

/** The twin of core's `algorithms/fixed-window.ts`. */
export const fixedWindow: Twin = {
  prepare: evenPeriods,
  advance: 'if at < periodStart then used = 0 end',
  spent: 'spent = used',
  charge: 'used = used + amount',
  refund: 'if chargedAt >= periodStart then used = math.max(used - amount, 0) end',
  readyAt: 'readyAt = periodEnd',
  resetAt: 'resetAt = periodEnd',
  emptyAt: 'emptyAt = periodEnd',
}

export const calendar: Twin = { ...fixedWindow, prepare: calendarPeriods }
