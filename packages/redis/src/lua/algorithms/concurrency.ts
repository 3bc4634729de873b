import { MAX_AMOUNT, SLOT_RETRY_MS } from '@weirkit/core/internal/stores'
import { journaled } from '../journal.js'
import type { Twin } from './twin.js'

const leaseEnd = 'at + spanMs --[[lease]]'

/**
 * The twin of core's `algorithms/concurrency.ts`, with leases: an entry is labelled with its holder,
 * and stops counting unless it is renewed.
 */
export const concurrency: Twin = {
  ...journaled,

  charge: `
    journal.add(key, used, particulars.holder, amount, ${leaseEnd})
    used = used + amount`,

  // The guess is from now, even when the key's time is ahead.
  readyAt: `readyAt = now + ${SLOT_RETRY_MS}`,

  resetAt: 'resetAt = now',
}

/**
 * In place of a refund: renews, changes or ends a hold, if it still counts. Doing it twice changes
 * nothing more. The hold may stand at any earlier amount, because a change can be lost on the way.
 */
export const hold: string = `
  local holder, amount = particulars.holder, particulars.amount
  for _, held in ipairs(particulars.earlierAmounts) do
    local entry = journal.entry(holder, held)
    local endsAt = used > 0 and call('ZSCORE', key, entry)
    if endsAt and tonumber(endsAt) > at then
      call('ZREM', key, entry)
      if amount > 0 then journal.add(key, used, holder, amount, ${leaseEnd}) end
      used = math.max(math.min(used + amount - held, ${MAX_AMOUNT}), 0)
      break
    end
  end`
