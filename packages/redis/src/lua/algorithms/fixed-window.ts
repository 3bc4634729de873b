/** The twin of core's `algorithms/fixed-window.ts`. `around(time)` gives a period's start and end. */
export const fixedWindow: string = `
local function fixedWindow(around)
  local function resetAt(state)
    local _, endsAt = around(state.at)
    return endsAt
  end

  return {
    advance = function(state, time)
      if state.at < around(time) then state.used = 0 end
    end,

    spent = function(state)
      return state.used
    end,

    charge = function(state, amount)
      state.used = state.used + amount
    end,

    refund = function(state, amount, chargedAt)
      if chargedAt >= around(state.at) then state.used = math.max(state.used - amount, 0) end
    end,

    readyAt = resetAt,
    resetAt = resetAt,
    emptyAt = resetAt,
  }
end
`
