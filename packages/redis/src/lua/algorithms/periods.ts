/** The twin of core's `algorithms/periods.ts`. Lua knows no time zones, so calendars come as lists. */
export const periods: string = `
local function periodsOf(rule)
  local windowMs, listed = rule.windowMs, rule.periods
  return function(time)
    if not listed then return time - time % windowMs, time - time % windowMs + windowMs end
    for i = 1, #listed, 2 do
      if listed[i] <= time and time < listed[i + 1] then return listed[i], listed[i + 1] end
    end
  end
end
`
