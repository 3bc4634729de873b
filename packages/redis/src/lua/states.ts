/**
 * Loads and saves the state of a key: the numbers of core's `State`, as docs/redis-keys.md lays them
 * out. It is the value of a string, or the one member of a journal that is scored below 0.
 */
export const states: string = `
local LAYOUT, RECORD_BYTES, FORMAT = '<BdddddddB', 58, 1
local pack, unpackRecord = struct.pack, struct.unpack

local function load(state, index, rule)
  local key, record = KEYS[index], strings[index]
  if rule.keepsJournal then record = redis.call('ZRANGEBYSCORE', key, '-1', '-1')[1] end
  state.index, state.key, state.record = index, key, record
  if not record then
    state.at, state.used, state.carry, state.limit, state.epoch = 0, 0, 0, 0, 0
    state.expiresAt, state.bannedUntil, state.strikes = 0, 0, 0
    return
  end

  local format
  if #record == RECORD_BYTES then
    format, state.at, state.used, state.carry, state.limit, state.epoch, state.expiresAt, state.bannedUntil,
      state.strikes = unpackRecord(LAYOUT, record)
  end
  -- A NaN or an infinity anywhere fails the second test.
  local sum = state.at + state.used + state.carry + state.limit + state.bannedUntil
  if format ~= FORMAT or sum - sum ~= 0 then error('its value is not a state in format 1', 0) end
end

local function save(state, rule, expiresAt)
  local key = state.key
  if expiresAt == 0 then
    if state.record then redis.call('DEL', key) end
    strings[state.index] = false
    return
  end

  local record = pack(LAYOUT, FORMAT, state.at, state.used, state.carry, state.limit, state.epoch, expiresAt,
    state.bannedUntil, state.strikes)
  if rule.keepsJournal then
    redis.call('ZREMRANGEBYSCORE', key, '-inf', state.epoch == 0 and '+inf' or digits(state.at))
    redis.call('ZADD', key, '-1', record)
    redis.call('PEXPIREAT', key, digits(expiresAt))
  elseif expiresAt ~= state.expiresAt then
    redis.call('SET', key, record, 'PXAT', digits(expiresAt))
  elseif record ~= state.record then
    redis.call('SET', key, record, 'KEEPTTL')
  end
  strings[state.index] = record
end
`
