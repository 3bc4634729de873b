/** The twin of core's `algorithms/bucket.ts`. */
export const bucket: string = `
local function bucket(windowMs)
  local MAX_WAIT_MS = 4e15

  local function refund(state, amount)
    state.used = state.used - amount
    if state.used <= 0 then state.used, state.carry = 0, 0 end
  end

  local function readyAt(state, amount)
    local waitMs = divide(state.used - amount, windowMs, state.limit - 1 - state.carry, state.limit)
    return state.at + (waitMs < MAX_WAIT_MS and waitMs or MAX_WAIT_MS)
  end

  return {
    advance = function(state, time)
      if state.used == 0 then return end
      local drained, carry = divide(time - state.at, state.limit, state.carry, windowMs)
      state.carry = carry
      refund(state, drained)
    end,

    spent = function(state)
      return state.used
    end,

    charge = function(state, amount)
      state.used = state.used + amount
    end,

    refund = refund,
    readyAt = readyAt,

    resetAt = function(state)
      return state.used == 0 and state.at or readyAt(state, 0)
    end,

    emptyAt = function(state)
      return readyAt(state, 0)
    end,
  }
end
`
