import { expect, test } from 'vitest'
import { passed, START } from '../rig.ts'

export function overrideCases({ setup }) {
  const options = { name: 'api', limit: 2, overrides: true }

  test('a limit holds at once for every limiter of that name, whatever its window, and ends on time', async () => {
    const { limiter, another, calls, wait, warnings } = await setup(options)
    const note = 'ticket «812» \ud800'
    await limiter.overrides.set({ id: 'k', limit: 4, duration: '10s', note })
    expect([passed(await calls(5)), passed(await calls(5, 'other'))]).toEqual([4, 2])
    const hourly = another({ ...options, window: '1h' })
    expect((await hourly.peek('k')).limit).toBe(4)
    expect((await another({ ...options, name: 'other' }).peek('k')).limit).toBe(2)
    expect(await hourly.overrides.list()).toEqual([
      { id: 'k', rule: 'api', limit: 4, note, setAt: START, expiresAt: START + 10_000 },
    ])
    await wait(9999)
    expect((await limiter.peek('k')).limit).toBe(4)
    await wait(1)
    expect([(await limiter.peek('k')).limit, await limiter.overrides.list(), warnings]).toEqual([2, [], []])
  })

  test('what a bucket took under a raise drains at the raised rate', async () => {
    const { limiter, wait } = await setup({ ...options, algorithm: 'token-bucket', limit: 10 })
    await limiter.overrides.set({ id: 'k', limit: 1000 })
    await limiter.consume('k', 1000)
    await limiter.overrides.delete({ id: 'k' })
    await limiter.consume('k', 0)
    expect(await limiter.consume('k')).toMatchObject({ reason: 'limit', retryAfterMs: 59_460 })
    await wait(59_460)
    expect((await limiter.consume('k')).allowed).toBe(true)
    expect((await limiter.consume('k')).retryAfterMs, 'from then on at its own').toBe(6000)
  })

  test("an override that lowers a bucket's limit never raises its burst", async () => {
    const { limiter } = await setup({ ...options, algorithm: 'token-bucket', limit: 600, burst: 10 })
    const bursts = []
    for (const limit of [300, 5, 1200]) {
      await limiter.overrides.set({ id: 'k', limit })
      bursts.push([(await limiter.peek('k')).limit, (await limiter.usage('k'))[0].limit])
    }
    expect(bursts).toEqual([
      [10, 10],
      [5, 5],
      [1200, 1200],
    ])
  })

  test('a block costs nothing, and ends when it is deleted', async () => {
    const { limiter } = await setup(options)
    await limiter.overrides.set({ id: 'k', block: true })
    expect(await limiter.consume('k')).toMatchObject({
      allowed: false,
      reason: 'banned',
      blocked: true,
      rule: '',
      retryAfterMs: Infinity,
    })
    const [listed] = await limiter.overrides.list()
    expect([await limiter.overrides.delete(listed), await limiter.overrides.delete(listed)]).toEqual([
      true,
      false,
    ])
    expect(await limiter.consume('k')).toMatchObject({ allowed: true, remaining: 1 })
  })

  test('Infinity lifts a rule, but not a ban under it', async () => {
    const { limiter, calls } = await setup(options)
    await limiter.overrides.set({ id: 'k', limit: Infinity })
    expect(await calls(3)).toMatchObject(Array(3).fill({ allowed: true, rules: [] }))
    await limiter.ban('k', '1m')
    expect(await limiter.consume('k')).toMatchObject({ reason: 'banned', retryAfterMs: 60_000 })
    expect(await limiter.overrides.list()).toMatchObject([{ limit: Infinity }])
  })

  test('overrides that are set together are all kept, and the last for a target wins', async () => {
    const { limiter } = await setup(options)
    const ids = Array.from({ length: 60 }, (_, i) => `k${i % 40}`)
    await Promise.all(ids.map((id, limit) => limiter.overrides.set({ id, limit })))
    const listed = await limiter.overrides.list()
    expect(listed.map(({ id, limit }) => [id, limit]).sort()).toEqual(
      [...new Map(ids.map((id, limit) => [id, limit]))].sort(),
    )
  })
}
