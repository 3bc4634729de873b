import { MAX_AMOUNT } from '@weirkit/core/internal'
import { ADJUST, BAN, DONE, NEEDS_PERIOD, PEEK, RESET, UNREADABLE } from '../protocol.js'

/** How long after its deadline a request's reply is kept. */
const RECEIPT_SLACK_MS = 1000

/** Reads a request, and stops if it has been carried out already or comes too late. */
export const opening: string = `
local MAX_AMOUNT = ${MAX_AMOUNT}
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local deadline, lastEpoch, rules, questions, operations = unpack(cjson.decode(ARGV[1]))

-- Clients send a command again when its reply was lost, however long ago that was.
local strings = redis.call('MGET', unpack(KEYS))
if strings[1] then return cmsgpack.unpack(strings[1]) end
if now > deadline then return { now } end

local reply, replied = { now }, 1
`

/** Carries out each operation by itself, so that a key that can't be read fails no other. */
export const closing: string = `
for i = 1, #rules do
  local rule = rules[i]
  local kind = rule.kind
  if kind == 'sliding-window' then
    rule.algorithm = slidingWindow(rule.windowMs)
  elseif kind == 'fixed-window' or kind == 'calendar' then
    rule.algorithm = fixedWindow(periodsOf(rule))
  elseif kind == 'sliding-log' then
    rule.algorithm, rule.keepsJournal = slidingLog(rule.windowMs), true
  elseif kind == 'concurrency' then
    rule.algorithm, rule.keepsJournal, rule.holdsSlots = concurrency(rule.leaseMs), true, true
  else
    rule.algorithm, rule.queues = bucket(rule.windowMs), kind == 'leaky-bucket'
  end
end
for i = 1, #questions do questions[i].rule = rules[questions[i].rule] end

-- One for each check of a call, reused by the next.
local states = {}

local function carryOut(from, verb, count)
  if verb == ${RESET} then
    local index = operations[from + 2]
    redis.call('DEL', KEYS[index])
    strings[index] = false
  else
    for i = 1, count do
      local state = states[i]
      if not state then
        state = { check = 0, index = 0, key = 0, record = 0, reason = 0, available = 0, at = 0, used = 0,
          carry = 0, limit = 0, epoch = 0, expiresAt = 0, bannedUntil = 0, strikes = 0 }
        states[i] = state
      end
      local check = questions[operations[from + 2 * i + 1]]
      local rule = check.rule
      state.check = check
      load(state, operations[from + 2 * i], rule)
      if rule.periods and not periodsOf(rule)(math.max(now, state.at)) then
        reply[replied + 1], reply[replied + 2] = ${NEEDS_PERIOD}, math.max(now, state.at)
        replied = replied + 2
        return
      end
    end
    if verb <= ${PEEK} then return decide(states, count, verb) end
    if verb == ${ADJUST} then adjust(states[1].check, states[1]) end
    if verb == ${BAN} then ban(states[1].check, states[1]) end
  end
  replied = replied + 1
  reply[replied] = ${DONE}
end

local function keepReceipt()
  redis.call('SET', KEYS[1], cmsgpack.pack(reply), 'PX', deadline - now + ${RECEIPT_SLACK_MS})
end

local from, last = 1, #operations
while from < last do
  local before, count = replied, operations[from + 1]
  local done, problem = pcall(carryOut, from, operations[from], count)
  if not done then
    for i = replied, before + 1, -1 do reply[i] = nil end
    -- If it is the server that can't write, this fails too, and the whole request with it.
    keepReceipt()
    reply[before + 1] = ${UNREADABLE}
    reply[before + 2] = type(problem) == 'table' and problem.err or tostring(problem)
    replied = before + 2
  end
  from = from + 2 + 2 * count
end

keepReceipt()
return reply
`
