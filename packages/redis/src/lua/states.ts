// Loads and saves the state of the key at `index`: the numbers of core's `State`, in the record that
// docs/redis-keys.md lays out. It is the value of a string, or the member of a journal scored −1.
import { keepsJournal } from './kinds.js'

const FORMAT = 1
const LAYOUT = "'<BdddddddB'"
const RECORD_BYTES = 58

/** Stands for a record that this request has changed in part, and must read again to use again. */
const PATCHED = 'true'

export const load: string = `
local record = records[index]
if ${keepsJournal} then record = call('ZRANGEBYSCORE', key, '-1', '-1')[1]
elseif record == ${PATCHED} then record = call('GET', key) end
local format, at, used, carry, rate, epoch, expiresAt, bannedUntil, strikes
if record then
  if #record == ${RECORD_BYTES} then
    format, at, used, carry, rate, epoch, expiresAt, bannedUntil, strikes = unpackRecord(${LAYOUT}, record)
  end
  -- A NaN or an infinity in any of these fails the second test.
  if format ~= ${FORMAT} or (at + used + carry + rate + bannedUntil) * 0 ~= 0 then
    error('its value is not a state in format ${FORMAT}', 0)
  end
else
  at, used, carry, rate, epoch, expiresAt, bannedUntil, strikes = 0, 0, 0, 0, 0, 0, 0, 0
end
local oldCarry, oldRate, oldEpoch, oldBannedUntil = carry, rate, epoch, bannedUntil`

/** Keeps the state until `emptyAt`, or drops it if that is 0. */
export const save: string = `
if emptyAt == 0 then
  if record then call('DEL', key) end
  records[index] = false
elseif emptyAt == expiresAt and carry == oldCarry and rate == oldRate and epoch == oldEpoch
  and bannedUntil == oldBannedUntil and not (${keepsJournal}) then
  -- Within a window only these two change. Writing them in place keeps the TTL, for much less than a SET.
  call('SETRANGE', key, '1', packRecord('<dd', at, used))
  records[index] = ${PATCHED}
else
  record = packRecord(${LAYOUT}, ${FORMAT}, at, used, carry, rate, epoch, emptyAt, bannedUntil, strikes)
  records[index] = record
  if ${keepsJournal} then
    call('ZREMRANGEBYSCORE', key, '-inf', epoch == 0 and '+inf' or digits(at))
    call('ZADD', key, '-1', record)
    call('PEXPIREAT', key, digits(emptyAt))
  else
    call('SET', key, record, 'PXAT', digits(emptyAt))
  end
end`
