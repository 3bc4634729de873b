// The algorithms that remember single charges keep each key as a sorted set. An entry is
// `<label>:<amount>`, scored by the time at which it stops counting. `used` is the sum of the entries that
// are scored after `at`. The older ones stay until the state is saved, so a peek changes no count.
// No step reads more than `MAX_ENTRIES_READ` entries, so that a long log can't hold up Redis.
import { MAX_ENTRIES_READ } from '@weirkit/core/internal'
import type { LuaAlgorithm } from './algorithms/algorithm.js'
import { packState } from './record.js'

export const defineEntries: string = `
-- The entries of a sorted set. Each is '<label>:<amount>', scored by the time at which it stops counting.
entries = {}

local function amountOf(entry)
  return tonumber(string.match(entry, ':(%d+)$')) or error('an entry has no amount', 0)
end

function entries.name(label, amount)
  return label .. ':' .. digits(amount)
end

-- A count that starts from nothing drops whatever was left of the last.
function entries.add(key, used, label, amount, endsAt)
  if used == 0 then call('DEL', key) end
  call('ZADD', key, digits(endsAt), entries.name(label, amount))
end

-- Removes the entry that ends at a time, and returns its amount.
function entries.take(key, endsAt)
  local entry = call('ZRANGEBYSCORE', key, digits(endsAt), digits(endsAt))[1]
  if not entry then return 0 end
  local amount = amountOf(entry)
  call('ZREM', key, entry)
  return amount
end

-- The first of the entries that end in a span of time, and their sum.
function entries.ending(key, after, through)
  local page = call('ZRANGEBYSCORE', key, '(' .. digits(after), digits(through), 'LIMIT', '0', '${MAX_ENTRIES_READ}')
  local sum = 0
  for _, entry in ipairs(page) do sum = sum + amountOf(entry) end
  return page, sum
end

function entries.lastEnd(key)
  return tonumber(call('ZRANGE', key, '-1', '-1', 'WITHSCORES')[2])
end

-- The first time by which entries of at least this amount have ended. If that takes more than
-- ${MAX_ENTRIES_READ} entries, it gives the time by which all have.
function entries.timeToFree(key, time, amount)
  local read, count = 0, 1
  while read < ${MAX_ENTRIES_READ} do
    local page = call('ZRANGEBYSCORE', key, '(' .. digits(time), '+inf', 'WITHSCORES', 'LIMIT', '0', digits(count))
    if not page[1] then error('entries are missing', 0) end
    for i = 1, #page, 2 do
      amount, time = amount - amountOf(page[i]), tonumber(page[i + 1])
      if amount <= 0 then return time end
    end
    read = read + count
    count = 3 * read
  end
  return entries.lastEnd(key)
end`

/** What the algorithms that keep a sorted set have in common. */
export const sortedSetMethods: Pick<LuaAlgorithm, 'advance' | 'spent' | 'emptyAt'> = {
  advance: `
    if used > 0 then
      local ended, sum = entries.ending(key, at, now)
      used = math.max(used - sum, 0)
      if #ended == ${MAX_ENTRIES_READ} then
        -- More may have ended. Drop these, and have the command sent again to go on from there.
        call('ZREM', key, record, unpack(ended))
        call('ZADD', key, '-1', ${packState('expiresAt')})
        call('PEXPIREAT', key, digits(expiresAt))
        return 0
      end
    end`,
  spent: 'spent = used',
  emptyAt: 'emptyAt = entries.lastEnd(key)',
}
