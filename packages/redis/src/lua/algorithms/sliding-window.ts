import type { LuaAlgorithm } from './algorithm.js'
import { evenPeriods } from './periods.js'

/** Core's `algorithms/sliding-window.ts`, in Lua. */
export const slidingWindow: LuaAlgorithm = {
  prepare: evenPeriods,

  advance: `
    if at < periodStart then
      carry = at >= periodStart - spanMs and used or 0
      used = 0
    end`,

  spent: `
    spent = used
    if carry > 0 then spent = used + divide(carry, periodEnd - at, spanMs - 1, spanMs) end`,

  charge: 'used = used + amount',

  refund: `
    if chargedAt >= periodStart then
      used = math.max(used - amount, 0)
    elseif chargedAt >= periodStart - spanMs then
      carry = math.max(carry - amount, 0)
    end`,

  readyAt: `
    if used <= amount then
      readyAt = periodEnd - divide(amount - used, spanMs, 0, carry)
    else
      readyAt = periodEnd + spanMs - divide(amount, spanMs, 0, used)
    end`,

  resetAt: 'resetAt = periodEnd',

  emptyAt: 'emptyAt = used > 0 and periodEnd + spanMs or periodEnd',
}
