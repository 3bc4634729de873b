import { SLOT_RETRY_MS } from '@weirkit/core/internal'

/**
 * The twin of core's `algorithms/concurrency.ts`, with leases: an entry is labelled with its holder,
 * and stops counting unless it is renewed.
 */
export const concurrency: string = `
local function concurrency(leaseMs)
  local slots = openJournal()

  function slots.charge(state, amount, holder)
    slots.add(state, holder, amount, state.at + leaseMs)
    state.used = state.used + amount
  end

  -- Renews, changes or ends a hold, if it still counts. Doing it twice changes nothing more.
  -- It may stand at any of the earlier amounts, because a change can be lost on the way.
  function slots.hold(state, holder, amount, earlierAmounts)
    for _, held in ipairs(earlierAmounts) do
      local entry = slots.entry(holder, held)
      local endsAt = redis.call('ZSCORE', state.key, entry)
      if endsAt and tonumber(endsAt) > state.at and state.used > 0 then
        redis.call('ZREM', state.key, entry)
        if amount > 0 then slots.add(state, holder, amount, state.at + leaseMs) end
        state.used = math.max(math.min(state.used + amount - held, MAX_AMOUNT), 0)
        return
      end
    end
  end

  function slots.readyAt(state)
    return state.at + ${SLOT_RETRY_MS}
  end

  function slots.resetAt(state)
    return state.at
  end

  return slots
end
`
