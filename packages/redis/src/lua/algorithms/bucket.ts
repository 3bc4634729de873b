import type { LuaAlgorithm } from './algorithm.js'

const MAX_WAIT_MS = '4e15'

const refund = `used = used - amount
  if used <= 0 then used, carry = 0, 0 end`

/** The first time at which no more than `amount` is spent. */
const timeAt = (amount: string) =>
  `at + math.min((divide(used - ${amount}, spanMs, rate - 1 - carry, rate)), ${MAX_WAIT_MS})`

/** Core's `algorithms/bucket.ts`, in Lua. */
export const bucket: LuaAlgorithm = {
  advance: `
    if used > 0 then
      local amount
      amount, carry = divide(now - at, rate, carry, spanMs)
      ${refund}
    end`,
  spent: 'spent = used',
  charge: 'used = used + amount',
  refund,
  readyAt: `readyAt = ${timeAt('amount')}`,
  resetAt: `resetAt = used == 0 and at or ${timeAt('0')}`,
  emptyAt: `emptyAt = ${timeAt('0')}`,
}
