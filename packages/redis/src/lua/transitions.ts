// Core's `engine/apply.ts`, as blocks of Lua that work on the locals of one key's state.
import { LADDER_MEMORY_MS, MAX_AMOUNT, UNIT } from '@weirkit/core/internal'
import { ANSWER, REASONS, RESETS_IN, SHORT_AMOUNTS, SHORT_GENERATIONS } from '../protocol.js'
import { algorithm, flagOf } from './kinds.js'

const LIMIT = REASONS.indexOf('limit')
const TOO_COSTLY = REASONS.indexOf('too-costly')
const BANNED = REASONS.indexOf('banned')

const clearCount = 'used, carry, generation = 0, 0, 0'

const banForgottenAt = `bannedUntil + (strikes > 0 and ${LADDER_MEMORY_MS} or 0)`

const charge = `if generation == 0 then
  lastGeneration = lastGeneration + 1
  generation = lastGeneration
end
${algorithm('charge')}`

/** Sets `spent`. Afterwards, generation 0 means that nothing is. */
export const measure: string = `${algorithm('spent')}
if spent == 0 then ${clearCount} end`

export const catchUp: string = `
-- Bring the state up to now.
local periodStart, periodEnd, spent
${algorithm('prepare')}
if now > at then
  ${algorithm('advance')}
  at = now
end
if bannedUntil ~= 0 and at >= ${banForgottenAt} then bannedUntil, strikes = 0, 0 end
${measure}`

export const assess: string = `
-- Find whether this rule refuses. The reasons are ${LIMIT} limit, ${TOO_COSTLY} too-costly and ${BANNED} banned.
local reason, available = nil, capacity - spent
if limit > rate then rate = limit end
if cost > capacity then
  reason = ${TOO_COSTLY}
elseif at < bannedUntil then
  reason = ${BANNED}
elseif cost > available and cost > 0 then
  reason = ${LIMIT}
end
if reason and not options.shadow then
  admitted = false
  if reason == ${TOO_COSTLY} then tooCostly = true end
end`

const pass = `-- This rule has room. It is charged if all the others have too.
if admitted and cost > 0 and not isRefusedPart then
  rate = limit
  if ${flagOf('leaky-bucket')} or isPart then
    ${algorithm('resetAt')}
    resetBeforeCharge = resetAt
    if ${flagOf('leaky-bucket')} then delayMs = resetAt - at end
  end
  if not isPeek then
    local amount = cost
    ${charge}
    available = available - cost
  end
end
${algorithm('resetAt')}`

const refuse = `-- This rule refuses, which may start a lockout.
local ladderMs = options.ladderMs
if reason == ${LIMIT} and ladderMs and not (isPeek or isRefusedPart) and not tooCostly and not options.shadow then
  strikes = math.min(strikes + 1, #ladderMs)
  bannedUntil = at + ladderMs[strikes]
  reason = ${BANNED}
end
if reason == ${TOO_COSTLY} then
  ${algorithm('resetAt')}
else
  local readyAt, amount = now, capacity - cost
  if cost > available and cost > 0 then
    ${algorithm('readyAt')}
  end
  resetAt = reason == ${BANNED} and math.max(readyAt, bannedUntil) or readyAt
end
if at < bannedUntil then available = 0 end`

/** Finishes an assessed check, and adds its answer to the reply. */
export const answer: string = `local resetAt, resetBeforeCharge, delayMs = 0, now, 0
if not reason then
  ${pass}
else
  ${refuse}
end

-- Add the answer to the reply, as one number where it fits.
if resetAt ~= lastResetAt then
  n, lastResetAt = n + 1, resetAt
  reply[n] = ${RESETS_IN} - (resetAt - now)
end
if not reason and at == now and delayMs == 0
  and capacity - available < ${SHORT_AMOUNTS} and generation < ${SHORT_GENERATIONS} then
  n = n + 1
  reply[n] = (capacity - available) * ${SHORT_GENERATIONS} + generation
else
  reply[n + 1] = ${ANSWER} - (reason or 0)
  reply[n + 2] = available
  reply[n + 3] = generation
  reply[n + 4] = at - now
  reply[n + 5] = delayMs
  n = n + 5
end
if isPart then
  n = n + 1
  reply[n] = resetBeforeCharge - now
end`

export const adjust: string = `-- Add to a charge, or refund it if the count that it was made in still runs.
if generation == 0 then rate = limit > 0 and limit or ${UNIT} end
if options.delta > 0 then
  local amount = math.min(options.delta, ${MAX_AMOUNT} - used)
  if amount > 0 then
    ${charge}
  end
elseif generation ~= 0 and generation == options.generation then
  local amount, chargedAt = -options.delta, options.chargedAt
  ${algorithm('refund')}
end`

export const seed: string = `-- Raise the key to what it held under another policy.
if generation == 0 then rate = limit end
if options.previous > carry then
  carry = options.previous
  if generation == 0 then
    lastGeneration = lastGeneration + 1
    generation = lastGeneration
  end
  ${algorithm('spent')}
end
local amount = options.spent - spent
if amount > 0 then
  ${charge}
end
bannedUntil, strikes = math.max(bannedUntil, options.lastBanEnd), math.max(strikes, options.strikes)
-- The whole record has to be written, even if only its strikes are new.
expiresAt = 0`

/** Adds where the key stands to the reply. */
export const inspect: string = `local resetAt
${algorithm('resetAt')}
reply[n + 1], reply[n + 2], reply[n + 3] = spent, resetAt, at < bannedUntil and bannedUntil or 0
reply[n + 4], reply[n + 5], reply[n + 6] = bannedUntil, strikes, carry
n = n + 6`

export const markExpiry: string = `-- Find when the state will say nothing any more, or 0 if it says nothing now.
local emptyAt = 0
if generation ~= 0 then
  ${algorithm('emptyAt')}
end
if bannedUntil ~= 0 then emptyAt = math.max(emptyAt, ${banForgottenAt}) end`
