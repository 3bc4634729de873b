import { MAX_AMOUNT, SLOT_RETRY_MS } from '@weirkit/core/internal'
import { DONE, LEASE_LOST } from '../../protocol.js'
import { sortedSetMethods } from '../entries.js'
import type { LuaAlgorithm } from './algorithm.js'

const leaseEnd = 'at + spanMs --[[lease]]'

/**
 * Core's `algorithms/concurrency.ts`, in Lua and with leases: an entry is labelled with its holder, and
 * stops counting unless it is renewed.
 */
export const concurrency: LuaAlgorithm = {
  ...sortedSetMethods,

  charge: `
    entries.add(key, used, options.holder, amount, ${leaseEnd})
    used = used + amount`,

  // The guess is from now, even when the key's time is ahead.
  readyAt: `readyAt = now + ${SLOT_RETRY_MS}`,

  resetAt: 'resetAt = now',
}

export const changeLease: string = `
-- Renews, changes or ends a lease, if it still counts. Doing it twice changes nothing more.
-- The lease may stand at any earlier amount, because a change can be lost on the way.
local holder, amount = options.holder, options.amount
outcome = ${LEASE_LOST}
for _, held in ipairs(options.earlierAmounts) do
  local entry = entries.name(holder, held)
  local endsAt = used > 0 and call('ZSCORE', key, entry)
  if endsAt and tonumber(endsAt) > at then
    if amount ~= held then call('ZREM', key, entry) end
    if amount > 0 then entries.add(key, used, holder, amount, ${leaseEnd}) end
    used = math.max(math.min(used + amount - held, ${MAX_AMOUNT}), 0)
    outcome = ${DONE}
    break
  end
end`
