/** Core's `evenPeriods`, in Lua. */
export const evenPeriods: string = `
  periodStart = now > at and now or at
  periodStart = periodStart - periodStart % spanMs
  periodEnd = periodStart + spanMs`

/** Lua knows no time zones, so the client offers periods. If none fits, it is asked for another. */
export const calendarPeriods: string = `
  local time, periods = math.max(now, at), options.periods
  periodStart = nil
  for i = 1, #periods, 2 do
    if periods[i] <= time and time < periods[i + 1] then periodStart, periodEnd = periods[i], periods[i + 1] end
  end
  if not periodStart then return time end`
