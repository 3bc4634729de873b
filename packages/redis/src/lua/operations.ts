import { ADJUST, BAN, DONE, PEEK, RESET } from '../protocol.js'
import { exact } from './exact.js'
import { openJournal } from './journal.js'
import { adjust, answer, assess, ban, catchUp, markExpiry } from './judge.js'
import { keepsJournal } from './kinds.js'
import { load, save } from './states.js'

const done = `
n = n + 1
reply[n] = ${DONE}`

const keep = markExpiry + save

/** One key of one operation. On the `trial` round it only finds out whether the call is admitted. */
const step = `
local index, question = steps[position], request[steps[position + 1]]
local key = keys[index]
if question ~= lastQuestion then
  lastQuestion = question
  verb, kind, spanMs, limit, capacity, cost, particulars = unpack(question)
  -- The question itself has none of their names.
  particulars = particulars or question
  if ${keepsJournal} and not journal then ${openJournal}
  end
end

if verb == ${RESET} then
  call('DEL', key)
  records[index] = false
  ${done}
else
  ${load}
  ${catchUp}
  if verb <= ${PEEK} then
    ${assess}
    if trial == 0 then ${answer}
    end
  else
    if verb == ${ADJUST} then ${adjust}
    elseif verb == ${BAN} then ${ban}
    end
    ${done}
  end
  if trial == 0 and verb ~= ${PEEK} then ${keep}
  end
end`

/**
 * Carries out the operations from `from` on. It notes its progress in `from` and `replied`, so that it
 * can go on after one that fails. If a calendar lacks a period, it stops and returns the time in it.
 */
export const carryOut: string = `
local function carryOut(keys, records, request, steps, reply, now, call)
  ${exact}
  local packRecord, unpackRecord = struct.pack, struct.unpack
  local journal, lastQuestion, lastResetAt, verb, kind, spanMs, limit, capacity, cost, particulars
  local n, last = replied, #steps
  while from <= last do
    local count, admitted, hopeless = steps[from], true, false
    -- Several rules are all read and assessed before any is charged. That also finds a bad key in time.
    for trial = count > 1 and 1 or 0, 0, -1 do
      for position = from + 1, from + 2 * count, 2 do ${step}
      end
    end
    -- An operation on no key is a probe.
    if count == 0 then ${done}
    end
    from, replied = from + 1 + 2 * count, n
  end
end`
