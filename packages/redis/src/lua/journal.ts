// A journal is a key that is a sorted set, for the algorithms that remember single charges. An entry
// is `<label>:<amount>`, scored by the time at which it stops counting. `used` is the sum of those
// scored after `at`. The older ones stay until the state is saved, so a peek writes nothing.
import type { Twin } from './algorithms/twin.js'

export const openJournal: string = `
journal = {}

local function amountOf(entry)
  return tonumber(string.match(entry, ':(%d+)$')) or error('an entry has no amount', 0)
end

function journal.entry(label, amount)
  return label .. ':' .. digits(amount)
end

-- A count that starts from nothing drops whatever was left of the last.
function journal.add(key, used, label, amount, endsAt)
  if used == 0 then call('DEL', key) end
  call('ZADD', key, digits(endsAt), journal.entry(label, amount))
end

-- Removes the entry that ends at a time, and returns its amount.
function journal.take(key, endsAt)
  local entry = call('ZRANGEBYSCORE', key, digits(endsAt), digits(endsAt))[1]
  if not entry then return 0 end
  local amount = amountOf(entry)
  call('ZREM', key, entry)
  return amount
end

function journal.sumEnding(key, after, through)
  local sum = 0
  for _, entry in ipairs(call('ZRANGEBYSCORE', key, '(' .. digits(after), digits(through))) do
    sum = sum + amountOf(entry)
  end
  return sum
end

-- The first time by which entries of at least this amount have ended.
function journal.timeToShed(key, time, amount)
  local count = 1
  while true do
    local page = call('ZRANGEBYSCORE', key, '(' .. digits(time), '+inf', 'WITHSCORES', 'LIMIT', '0', digits(count))
    if not page[1] then error('entries are missing', 0) end
    for i = 1, #page, 2 do
      amount, time = amount - amountOf(page[i]), tonumber(page[i + 1])
      if amount <= 0 then return time end
    end
    count = count * 4
  end
end`

/** What the algorithms with a journal have in common. */
export const journaled: Pick<Twin, 'advance' | 'spent' | 'emptyAt'> = {
  advance: 'if used > 0 then used = math.max(used - journal.sumEnding(key, at, now), 0) end',
  spent: 'spent = used',
  emptyAt: "emptyAt = tonumber(call('ZRANGE', key, '-1', '-1', 'WITHSCORES')[2])",
}
