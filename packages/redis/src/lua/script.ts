import { createHash } from 'node:crypto'
import { EPOCHS, NEEDS_PERIOD, UNREADABLE } from '../protocol.js'
import { carryOut } from './operations.js'

const source = `
local call, keys = redis.call, KEYS
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local request = cjson.decode(ARGV[1])
local deadline, id, receiptMs = request[1], request[2], request[3]

-- Clients send a command again when its reply was lost, however long ago that was.
local records = call('MGET', unpack(keys))
if records[1] then
  local offset, lastId = cmsgpack.unpack_one(records[1])
  if lastId == id then return (select(2, cmsgpack.unpack_one(records[1], offset))) end
  -- The receipt has gone on to a later request, so this one has had its reply.
  if lastId > id then return { now } end
end
-- A deadline further off than a receipt lasts was set by a clock that is wrong.
if now > deadline or deadline > now + receiptMs then return { now } end

local steps = { string.byte(ARGV[2], 1, -1) }
local reply, replied, from, lastEpoch = { now, nil, nil, nil, nil, nil, nil, nil }, 1, 1, id % ${EPOCHS}
${carryOut}

while true do
  local unharmed, problem = pcall(carryOut, keys, records, request, steps, reply, now, call)
  if problem then
    for i = #reply, replied + 1, -1 do reply[i] = nil end
    reply[replied + 1] = unharmed and ${NEEDS_PERIOD} or ${UNREADABLE}
    reply[replied + 2] = type(problem) == 'table' and problem.err or problem
    from, replied = from + 1 + 2 * steps[from], replied + 2
  end
  -- If the problem is a server that can't write, this fails too, and the whole request with it.
  call('PSETEX', keys[1], receiptMs, cmsgpack.pack(id, reply))
  if not problem then return reply end
end`

/** The one script, without its comments and indentation. `protocol.ts` says how to talk to it. */
export const SCRIPT: string = source.replace(/^\s*(-- .*\n\s*)*/gm, '')

export const SCRIPT_SHA: string = createHash('sha1').update(SCRIPT).digest('hex')
