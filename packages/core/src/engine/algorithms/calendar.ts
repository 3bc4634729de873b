import { DAY_MS } from '../../options/duration.js'
import { Periods } from './periods.js'

export const PERIODS = ['day', 'week', 'month'] as const
export type Period = (typeof PERIODS)[number]

/** The first day of the period that holds `date`, and of the next. A date is its midnight in UTC. */
function datesAround(date: number, period: Period): [first: number, next: number] {
  const day = new Date(date)
  if (period === 'day') return [date, date + DAY_MS]
  if (period === 'week') {
    const monday = date - ((day.getUTCDay() + 6) % 7) * DAY_MS
    return [monday, monday + 7 * DAY_MS]
  }
  const [year, month] = [day.getUTCFullYear(), day.getUTCMonth()]
  return [Date.UTC(year, month), Date.UTC(year, month + 1)]
}

/** Local days, weeks (from Monday) or months in a time zone. */
export function calendarPeriods(period: Period, timeZone: string): Periods {
  const format = new Intl.DateTimeFormat('en-US', {
    timeZone,
    year: 'numeric',
    month: 'numeric',
    day: 'numeric',
  })

  function localDate(at: number): number {
    const parts = format.formatToParts(at)
    const part = (type: string) => Number(parts.find((each) => each.type === type)?.value)
    return Date.UTC(part('year'), part('month') - 1, part('day'))
  }

  // Found by bisection, not from an offset: where clocks change at midnight, a day starts at 01:00.
  function firstInstantOf(date: number): number {
    let before = date - DAY_MS
    let from = date + DAY_MS
    while (from - before > 1) {
      const middle = Math.floor((before + from) / 2)
      if (localDate(middle) >= date) from = middle
      else before = middle
    }
    return from
  }

  return new Periods((at) => {
    const [first, next] = datesAround(localDate(at), period)
    return [Math.min(firstInstantOf(first), at), Math.max(firstInstantOf(next), at + 1)]
  })
}
