import { ADJUST, DONE, LEASE, PEEK, RESET } from '../protocol.js'
import { changeLease } from './algorithms/concurrency.js'
import { defineEntries } from './entries.js'
import { exact } from './exact.js'
import { kindOf } from './kinds.js'
import { load, requireMemory, save } from './record.js'
import { adjust, answer, assess, ban, catchUp, markExpiry, measure } from './transitions.js'

const replyWith = (outcome: string | number) => `n = n + 1
reply[n] = ${outcome}`

/** One key of one command. In a dry run it only finds out whether the call is admitted. */
const step = `local index, operation = commands[position], request[commands[position + 1]]
local key = keys[index]
if operation ~= lastOperation then
  lastOperation = operation
  verb, kind, spanMs, limit, capacity, cost, options = unpack(operation)
  -- Without options, any table that lacks their fields will do. Making an empty one would cost time.
  options = options or operation
  isSortedSet = kind >= ${kindOf('sliding-log')}
  if isSortedSet and not entries then
    ${requireMemory}
${defineEntries}
  end
end

if verb == ${RESET} then
  -- Reset the key.
  ${requireMemory}
  call('DEL', key)
  records[index] = false
  ${replyWith(DONE)}
else${load}
  ${catchUp}

  if verb <= ${PEEK} then${assess}
    if dryRun == 0 then
      ${answer}
    end
  else
    local outcome = ${DONE}
    if verb == ${ADJUST} then
      ${adjust}
    elseif verb == ${LEASE} then${changeLease}
    else
      -- Ban the key.
      ${ban}
    end
    ${measure}
    ${replyWith('outcome')}
  end

  if dryRun == 0 and verb ~= ${PEEK} then
    ${markExpiry}
    ${save}
  end
end`

export const runCommands: string = `
-- Carries out the commands from position 'from' on. It notes its progress in 'from' and 'replied', so that
-- it can go on after one that fails. If a command has to be sent again it stops, and returns a number:
-- the time around which a calendar needs a period, or 0.
local function runCommands(keys, records, request, commands, reply, now, call)${exact}
  local packRecord, unpackRecord = struct.pack, struct.unpack
  local entries, lastOperation, lastResetAt, verb, kind, spanMs, limit, capacity, cost, options, isSortedSet
  local n, last = replied, #commands
  while from <= last do
    local count, admitted, tooCostly = commands[from], true, false
    -- Several rules are all assessed in a dry run before any is charged. That also finds a bad key in time.
    for dryRun = count > 1 and 1 or 0, 0, -1 do
      for position = from + 1, from + 2 * count, 2 do
        ${step}
      end
    end
    -- A command on no key is a probe.
    if count == 0 then
      ${replyWith(DONE)}
    end
    from, replied = from + 1 + 2 * count, n
  end
end`
