import { expect, test } from 'vitest'
import { passed } from '../rig.ts'

export function calendarCases({ setup }) {
  test.each([
    ['a day in UTC', 'day', undefined, '2026-06-01T00:00Z', '2026-06-02T00:00Z'],
    ['a 23-hour day', 'day', 'America/New_York', '2027-03-14T05:00Z', '2027-03-15T04:00Z'],
    ['a 25-hour day', 'day', 'America/New_York', '2026-11-01T04:00Z', '2026-11-02T05:00Z'],
    ['a day with no midnight', 'day', 'America/Santiago', '2026-09-06T04:00Z', '2026-09-07T03:00Z'],
    ['a day with two midnights', 'day', 'America/Havana', '2026-11-01T04:00Z', '2026-11-02T05:00Z'],
    ['a half-hour change', 'day', 'Australia/Lord_Howe', '2026-10-03T13:30Z', '2026-10-04T13:00Z'],
    ['a week from Monday', 'week', 'Europe/Paris', '2026-10-18T22:00Z', '2026-10-25T23:00Z'],
    ['a leap February', 'month', 'Asia/Kathmandu', '2028-01-31T18:15Z', '2028-02-29T18:15Z'],
    ['December', 'month', 'Pacific/Kiritimati', '2026-11-30T10:00Z', '2026-12-31T10:00Z'],
  ])('%s', async (_title, period, timeZone, from, to) => {
    const { calls, at } = await setup({ algorithm: 'calendar', limit: 2, period, timeZone })
    const [start, end] = [Date.parse(from), Date.parse(to)]
    await at(start - 1)
    expect((await calls(2))[1]).toMatchObject({ allowed: true, resetAt: start })
    await at(start)
    expect((await calls(2))[1]).toMatchObject({ allowed: true, resetAt: end })
    await at(end - 1)
    expect((await calls(1))[0]).toMatchObject({ allowed: false, retryAfterMs: 1 })
    await at(end)
    expect(passed(await calls(3))).toBe(2)
  })
}
