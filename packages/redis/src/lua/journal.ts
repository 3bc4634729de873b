/**
 * A key that is a sorted set of entries, for the algorithms that remember single charges. An entry is
 * `<label>:<amount>`, scored by the time at which it stops counting. `state.used` is the sum of those
 * scored after `state.at`. The older ones stay until the state is saved, so a peek writes nothing.
 */
export const journal: string = `
local function openJournal()
  local journal = {}

  function journal.amountOf(entry)
    return tonumber(string.match(entry, ':(%d+)$')) or error('an entry has no amount', 0)
  end

  function journal.entry(label, amount)
    return label .. ':' .. digits(amount)
  end

  function journal.advance(state, time)
    if state.used == 0 then return end
    local gone = redis.call('ZRANGEBYSCORE', state.key, '(' .. digits(state.at), digits(time))
    for _, entry in ipairs(gone) do state.used = math.max(state.used - journal.amountOf(entry), 0) end
  end

  function journal.spent(state)
    return state.used
  end

  -- Call this before changing state.used: a count that starts from nothing drops what was left.
  function journal.add(state, label, amount, endsAt)
    if state.used == 0 then redis.call('DEL', state.key) end
    redis.call('ZADD', state.key, digits(endsAt), journal.entry(label, amount))
  end

  -- Up to count entries that end after a time, each followed by its score.
  function journal.after(state, time, count)
    local page = redis.call('ZRANGEBYSCORE', state.key, '(' .. digits(time), '+inf', 'WITHSCORES', 'LIMIT', 0, count)
    return page[1] and page or error('entries are missing', 0)
  end

  function journal.emptyAt(state)
    return tonumber(redis.call('ZRANGE', state.key, -1, -1, 'WITHSCORES')[2])
  end

  return journal
end
`
