// The twin of core's `judge.ts`, as blocks that work on the locals of one key's state.
import { engine as core, MAX_AMOUNT, UNIT } from '@weirkit/core/internal/stores'
import { ANSWER, BRIEF_AMOUNTS, BRIEF_EPOCHS, CONSUME_PART, PEEK, REASONS, REFUSE_PART } from '../protocol.js'
import { hold } from './algorithms/concurrency.js'
import { algorithm, kindOf } from './kinds.js'

const NONE = REASONS.indexOf(undefined)
const LIMIT = REASONS.indexOf('limit')
const TOO_COSTLY = REASONS.indexOf('too-costly')
const BANNED = REASONS.indexOf('banned')

const clearCount = 'used, carry, epoch = 0, 0, 0'

const banForgottenAt = `bannedUntil + (strikes > 0 and ${core.LADDER_MEMORY_MS} or 0)`

const charge = `
if epoch == 0 then
  lastEpoch = lastEpoch + 1
  epoch = lastEpoch
end
${algorithm('charge')}`

/** Brings the state up to `now`, and sets `spent`. */
export const catchUp: string = `
local periodStart, periodEnd, spent
${algorithm('prepare')}
if now > at then
  ${algorithm('advance')}
  at = now
end
if bannedUntil ~= 0 and at >= ${banForgottenAt} then bannedUntil, strikes = 0, 0 end
${algorithm('spent')}
if spent == 0 then ${clearCount} end`

/** Sets `reason` and `available`, and notes what a refusal means for the whole call. */
export const assess: string = `
local reason, available = ${NONE}, capacity - spent
if limit > 0 then rate = limit end
if cost > capacity then reason = ${TOO_COSTLY}
elseif at < bannedUntil then reason = ${BANNED}
elseif cost > available and cost > 0 then reason = ${LIMIT} end
if reason ~= ${NONE} and not particulars.shadow then
  admitted = false
  if reason == ${TOO_COSTLY} then hopeless = true end
end`

const pass = `
if admitted and cost > 0 and verb ~= ${REFUSE_PART} then
  if kind == ${kindOf('leaky-bucket')} or verb == ${CONSUME_PART} then
    ${algorithm('resetAt')}
    delayMs = resetAt - at
  end
  if verb ~= ${PEEK} then
    local amount = cost
    ${charge}
    available = available - cost
  end
end
${algorithm('resetAt')}`

const refuse = `
local ladderMs = particulars.ladderMs
if reason == ${LIMIT} and ladderMs and verb <= ${CONSUME_PART} and not hopeless and not particulars.shadow then
  strikes = math.min(strikes + 1, #ladderMs)
  bannedUntil = at + ladderMs[strikes]
  ${clearCount}
  reason, available = ${BANNED}, capacity
end
if reason == ${TOO_COSTLY} then
  ${algorithm('resetAt')}
else
  local readyAt, amount = now, capacity - cost
  if cost > available and cost > 0 then ${algorithm('readyAt')} end
  resetAt = reason == ${BANNED} and math.max(readyAt, bannedUntil) or readyAt
end
if at < bannedUntil then available = 0 end`

/** Finishes an assessed check, and adds its answer to the reply. */
export const answer: string = `
local resetAt, delayMs = 0, 0
if reason == ${NONE} then ${pass}
else ${refuse}
end
if resetAt == lastResetAt and reason == ${NONE} and at == now and delayMs == 0
  and capacity - available < ${BRIEF_AMOUNTS} and epoch < ${BRIEF_EPOCHS} then
  n = n + 1
  reply[n] = (capacity - available) * ${BRIEF_EPOCHS} + epoch
else
  reply[n + 1] = ${ANSWER} - reason
  reply[n + 2] = available
  reply[n + 3] = epoch
  reply[n + 4] = resetAt - now
  reply[n + 5] = at - now
  reply[n + 6] = delayMs
  n, lastResetAt = n + 6, resetAt
end`

export const adjust: string = `
if epoch == 0 then rate = limit > 0 and limit or ${UNIT} end
if kind == ${kindOf('concurrency')} then
  ${hold}
elseif particulars.delta > 0 then
  local amount = math.min(particulars.delta, ${MAX_AMOUNT} - used)
  if amount > 0 then ${charge} end
elseif epoch ~= 0 and epoch == particulars.epoch then
  local amount, chargedAt = -particulars.delta, particulars.chargedAt
  ${algorithm('refund')}
end
${algorithm('spent')}
if spent == 0 then ${clearCount} end`

export const ban: string = 'bannedUntil = math.max(bannedUntil, at + particulars.durationMs)'

/** Sets `emptyAt`, which is 0 for a state that holds nothing. */
export const markExpiry: string = `
local emptyAt = 0
if epoch ~= 0 then ${algorithm('emptyAt')} end
if bannedUntil ~= 0 then emptyAt = math.max(emptyAt, ${banForgottenAt}) end`
