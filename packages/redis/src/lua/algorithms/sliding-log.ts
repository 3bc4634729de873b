/** The twin of core's `algorithms/sliding-log.ts`. An entry is labelled with its millisecond. */
export const slidingLog: string = `
local function slidingLog(windowMs)
  local log = openJournal()

  -- Removes the entry of one millisecond, and returns its amount.
  local function takeEntry(state, time)
    local endsAt = digits(time + windowMs)
    local entry = redis.call('ZRANGEBYSCORE', state.key, endsAt, endsAt)[1]
    if not entry then return 0 end
    local amount = log.amountOf(entry)
    redis.call('ZREM', state.key, entry)
    return amount
  end

  function log.charge(state, amount)
    local before = state.used > 0 and takeEntry(state, state.at) or 0
    log.add(state, digits(state.at), before + amount, state.at + windowMs)
    state.used = state.used + amount
  end

  function log.refund(state, amount, chargedAt)
    if chargedAt + windowMs <= state.at then return end
    local before = takeEntry(state, chargedAt)
    if before > amount then log.add(state, digits(chargedAt), before - amount, chargedAt + windowMs) end
    state.used = state.used - math.min(amount, before)
  end

  function log.readyAt(state, amount)
    local left, time, count = state.used, state.at, 1
    while true do
      local page = log.after(state, time, count)
      for i = 1, #page, 2 do
        left, time = left - log.amountOf(page[i]), tonumber(page[i + 1])
        if left <= amount then return time end
      end
      count = count * 4
    end
  end

  function log.resetAt(state)
    return state.used == 0 and state.at or tonumber(log.after(state, state.at, 1)[2])
  end

  return log
end
`
