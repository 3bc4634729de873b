import { expect, test } from 'vitest'
import { passed, START } from '../rig.ts'

const MINUTE = 60_000

export function operatingCases({ setup, algorithms }) {
  test.each([...algorithms, 'calendar', 'concurrency'])(
    '%s: usage is exact during a ban, and unban keeps the count',
    async (algorithm) => {
      const { limiter } = await setup({ algorithm, limit: 5 })
      const line = { name: 'default', algorithm, shadow: false, limit: 5 }
      expect(await limiter.usage('k')).toMatchObject([
        { ...line, used: 0, remaining: 5, bannedUntil: undefined },
      ])
      await limiter.consume('k')
      const { resetAt } = await limiter.consume('k')
      await limiter.ban('k', '10s')
      const counted = { ...line, used: 2, resetAt }
      expect(await limiter.usage('k')).toEqual([{ ...counted, remaining: 0, bannedUntil: START + 10_000 }])
      await limiter.unban('k')
      expect(await limiter.usage('k')).toEqual([{ ...counted, remaining: 3, bannedUntil: undefined }])
      expect(await limiter.consume('k')).toMatchObject({ allowed: true, remaining: 2 })
    },
  )

  test('usage shows fractions and debt, and follows the time', async () => {
    const { limiter, wait } = await setup({ algorithm: 'fixed-window', limit: 5 })
    await (await limiter.consume('k')).settle(7.25)
    expect(await limiter.usage('k')).toMatchObject([{ used: 7.25, remaining: 0, resetAt: START + MINUTE }])
    await wait(MINUTE)
    expect(await limiter.usage('k')).toMatchObject([{ used: 0, remaining: 5 }])
  })

  test('unban forgets the ladder, and does nothing to a key that is not known', async () => {
    const { limiter, calls } = await setup({ limit: 1, window: '10s', ban: ['1m', '1h'] })
    await limiter.unban('k')
    expect(passed(await calls(1))).toBe(1)
    for (let i = 0; i < 2; i++) {
      expect(await limiter.consume('k')).toMatchObject({ reason: 'banned', retryAfterMs: MINUTE })
      await limiter.unban('k')
    }
    expect(limiter.health()).toEqual({ store: expect.any(String), up: true, since: expect.any(Number) })
  })
}
