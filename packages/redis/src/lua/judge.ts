import { judge as core, UNIT } from '@weirkit/core/internal'
import { CONSUME_PART, DETAILED, PEEK, REASONS, REFUSE_PART } from '../protocol.js'

/**
 * The twin of core's `judge.ts`. Each state has its `check`, whose question may be shared with other
 * calls, so the answer is worked out in the state and goes straight into the reply.
 */
export const judge: string = `
local LIMIT, TOO_COSTLY, BANNED = ${REASONS.indexOf('limit')}, ${REASONS.indexOf('too-costly')}, ${REASONS.indexOf('banned')}

local function clearCount(state)
  state.used, state.carry, state.epoch = 0, 0, 0
end

local function banForgottenAt(state)
  return state.bannedUntil + (state.strikes > 0 and ${core.LADDER_MEMORY_MS} or 0)
end

local function catchUp(algorithm, state)
  if now > state.at then
    algorithm.advance(state, now)
    state.at = now
  end
  if state.bannedUntil ~= 0 and state.at >= banForgottenAt(state) then
    state.bannedUntil, state.strikes = 0, 0
  end
  local spent = algorithm.spent(state)
  if spent == 0 then clearCount(state) end
  return spent
end

local function charge(algorithm, state, amount, holder)
  if amount == 0 then return end
  if state.epoch == 0 then
    lastEpoch = lastEpoch + 1
    state.epoch = lastEpoch
  end
  algorithm.charge(state, amount, holder)
end

local function keep(rule, state)
  local expiresAt = state.epoch == 0 and 0 or rule.algorithm.emptyAt(state)
  if state.bannedUntil ~= 0 then expiresAt = math.max(expiresAt, banForgottenAt(state)) end
  save(state, rule, expiresAt)
end

-- Returns the reason, what is available, and resetAt.
local function refuse(check, state, mayLockOut)
  local rule, reason, available = check.rule, state.reason, state.available
  local ladderMs = rule.ladderMs
  if reason == LIMIT and mayLockOut and ladderMs and not rule.shadow then
    state.strikes = math.min(state.strikes + 1, #ladderMs)
    state.bannedUntil = state.at + ladderMs[state.strikes]
    clearCount(state)
    reason, available = BANNED, check.capacity
  end

  local resetAt = now
  if reason == TOO_COSTLY then
    if not rule.holdsSlots then resetAt = rule.algorithm.resetAt(state) end
  else
    if check.cost > available and check.cost > 0 then
      resetAt = rule.algorithm.readyAt(state, check.capacity - check.cost)
      if rule.holdsSlots then resetAt = resetAt - (state.at - now) end
    end
    if reason == BANNED then resetAt = math.max(resetAt, state.bannedUntil) end
  end
  return reason, state.at < state.bannedUntil and 0 or available, resetAt
end

local function decide(states, count, verb)
  local peek = verb == ${PEEK}
  local admitted = verb ~= ${REFUSE_PART}
  local mayLockOut = admitted and not peek
  for i = 1, count do
    local state = states[i]
    local check = state.check
    local cost, reason = check.cost, 0
    local available = check.capacity - catchUp(check.rule.algorithm, state)
    if check.limit > 0 then state.limit = check.limit end
    if cost > check.capacity then reason = TOO_COSTLY
    elseif state.at < state.bannedUntil then reason = BANNED
    elseif cost > available and cost > 0 then reason = LIMIT end
    state.reason, state.available = reason, available
    if reason ~= 0 and not check.rule.shadow then
      admitted = false
      if reason == TOO_COSTLY then mayLockOut = false end
    end
  end

  for i = 1, count do
    local state = states[i]
    local check = state.check
    local rule, cost = check.rule, check.cost
    local reason, available, delayMs, resetAt = state.reason, state.available, 0, now
    if reason ~= 0 then
      reason, available, resetAt = refuse(check, state, mayLockOut)
    else
      local algorithm = rule.algorithm
      if admitted and cost > 0 then
        if rule.queues or verb == ${CONSUME_PART} then delayMs = algorithm.resetAt(state) - state.at end
        if not peek then
          charge(algorithm, state, cost, check.holder)
          available = available - cost
        end
      end
      if not rule.holdsSlots then resetAt = algorithm.resetAt(state) end
    end
    if not peek then keep(rule, state) end

    local n = replied
    reply[n + 1], reply[n + 2], reply[n + 3], reply[n + 4] = reason, available, resetAt - now, state.epoch
    replied = n + 4
    if delayMs ~= 0 or state.at ~= now then
      reply[n + 1], reply[n + 5], reply[n + 6] = reason + ${DETAILED}, state.at - now, delayMs
      replied = n + 6
    end
  end
end

local function adjust(check, state)
  local algorithm = check.rule.algorithm
  catchUp(algorithm, state)
  if state.epoch == 0 then state.limit = check.limit > 0 and check.limit or ${UNIT} end
  if check.holder then
    algorithm.hold(state, check.holder, check.amount, check.earlierAmounts)
  elseif check.delta > 0 then
    charge(algorithm, state, math.min(check.delta, MAX_AMOUNT - state.used))
  elseif state.epoch ~= 0 and state.epoch == check.epoch then
    algorithm.refund(state, -check.delta, check.chargedAt)
  end
  if algorithm.spent(state) == 0 then clearCount(state) end
  keep(check.rule, state)
end

local function ban(check, state)
  catchUp(check.rule.algorithm, state)
  state.bannedUntil = math.max(state.bannedUntil, state.at + check.durationMs)
  keep(check.rule, state)
end
`
