/** The twin of core's `algorithms/sliding-window.ts`. */
export const slidingWindow: string = `
local function slidingWindow(windowMs)
  local function resetAt(state)
    return state.at - state.at % windowMs + windowMs
  end

  return {
    advance = function(state, time)
      local start = time - time % windowMs
      if state.at >= start then return end
      state.carry = state.at >= start - windowMs and state.used or 0
      state.used = 0
    end,

    spent = function(state)
      if state.carry == 0 then return state.used end
      return state.used + divide(state.carry, windowMs - state.at % windowMs, windowMs - 1, windowMs)
    end,

    charge = function(state, amount)
      state.used = state.used + amount
    end,

    refund = function(state, amount, chargedAt)
      local start = state.at - state.at % windowMs
      if chargedAt >= start then
        state.used = math.max(state.used - amount, 0)
      elseif chargedAt >= start - windowMs then
        state.carry = math.max(state.carry - amount, 0)
      end
    end,

    readyAt = function(state, amount)
      if state.used <= amount then
        return resetAt(state) - divide(amount - state.used, windowMs, 0, state.carry)
      end
      return resetAt(state) + windowMs - divide(amount, windowMs, 0, state.used)
    end,

    resetAt = resetAt,

    emptyAt = function(state)
      return resetAt(state) + (state.used > 0 and windowMs or 0)
    end,
  }
end
`
