import { expect, test } from 'vitest'
import { passed, RATE_ALGORITHMS } from '../rig.ts'

const MINUTE = 60_000
const DAY = 86_400_000

export function banCases({ setup, algorithms }) {
  const ladder = { limit: 2, window: '10s', ban: ['1m', '5m', '30m'] }
  const lockout = async (calls) => (await calls(3))[2]

  test.each(algorithms)('%s climbs the ladder, and the last step repeats', async (algorithm) => {
    // Each lockout outlasts the count, so the client starts afresh after it.
    const { limiter, calls, wait } = await setup({ limit: 2, ban: ['1d', '2d', '3d'], algorithm })
    for (const days of [1, 2, 3, 3]) {
      const decisions = await calls(3)
      expect(passed(decisions)).toBe(2)
      expect(decisions[2]).toMatchObject({ reason: 'banned', remaining: 0, retryAfterMs: days * DAY })
      for (const decision of decisions) await decision.release()
      await wait(days * DAY - 1)
      expect(await limiter.consume('k')).toMatchObject({ reason: 'banned', retryAfterMs: 1 })
      await wait(1)
    }
  })

  test.each(algorithms)('%s: a lockout keeps the count', async (algorithm) => {
    const span = RATE_ALGORITHMS.includes(algorithm) ? { window: '1d' } : {}
    const { calls, wait } = await setup({ limit: 5, ban: ['1m'], algorithm, ...span })
    let admitted = 0
    for (let minute = 0; minute < 10; minute++) {
      admitted += passed(await calls(7))
      await wait(MINUTE)
    }
    expect(admitted).toBe(5)
  })

  test('a lockout tells the longer of its own wait and that of the count', async () => {
    const { limiter, calls, wait } = await setup({
      limit: 2,
      algorithm: 'fixed-window',
      window: '1h',
      ban: ['1m'],
    })
    expect(await lockout(calls)).toMatchObject({ reason: 'banned', retryAfterMs: 60 * MINUTE })
    await wait(59.5 * MINUTE)
    expect(await limiter.consume('k')).toMatchObject({ reason: 'banned', retryAfterMs: MINUTE })
    await wait(MINUTE)
    expect((await limiter.consume('k')).allowed).toBe(true)
  })

  test.each(algorithms)('%s: a ban holds when a `limit` function gives Infinity', async (algorithm) => {
    let limit = 2
    const { limiter, calls, wait } = await setup({ algorithm, limit: () => limit })
    await calls(1)
    limit = Infinity
    expect(await limiter.consume('k')).toMatchObject({ allowed: true, rule: '', rules: [] })
    limit = 2
    expect((await limiter.peek('k')).remaining).toBe(1)
    await limiter.ban('k', '1m')
    limit = Infinity
    expect(await limiter.consume('k')).toMatchObject({
      reason: 'banned',
      limit: Infinity,
      retryAfterMs: MINUTE,
      rules: [{ allowed: false }],
    })
    await wait(MINUTE)
    expect(await limiter.consume('k')).toMatchObject({ allowed: true, rules: [] })
  })

  test('a ban under an infinite limit charges no other rule', async () => {
    const { limiter } = await setup({
      rules: [
        { name: 'free', limit: () => Infinity },
        { name: 'paid', limit: 5 },
      ],
    })
    expect((await limiter.consume('k')).rules).toMatchObject([{ name: 'paid', remaining: 4 }])
    await limiter.ban('k', '1m', 'free')
    expect((await limiter.consume('k')).rules).toMatchObject([{ allowed: false }, { remaining: 4 }])
  })

  test('the ladder is forgotten 24 hours after the last lockout ends', async () => {
    const { calls, wait } = await setup(ladder)
    await lockout(calls)
    await wait(MINUTE + DAY - 1)
    expect((await lockout(calls)).retryAfterMs).toBe(5 * MINUTE)
    await wait(5 * MINUTE + DAY)
    expect((await lockout(calls)).retryAfterMs).toBe(MINUTE)
  })

  test('reset lifts a lockout and forgets the ladder', async () => {
    const { limiter, calls } = await setup(ladder)
    await lockout(calls)
    await limiter.reset('k')
    expect(await calls(3)).toMatchObject([{ allowed: true }, { allowed: true }, { retryAfterMs: MINUTE }])
  })

  test('neither a peek nor a cost that never fits starts a lockout', async () => {
    const { limiter, calls } = await setup(ladder)
    await calls(2)
    expect((await limiter.peek('k')).reason).toBe('limit')
    expect((await limiter.consume('k', 3)).reason).toBe('too-costly')
    expect((await limiter.consume('k', 0)).allowed).toBe(true)
  })

  test('a refund from before a lockout counts after it', async () => {
    const { limiter, calls, wait } = await setup({ limit: 2, window: '1h', ban: ['1m', '1h'] })
    const [before] = await calls(3)
    await before.settle(0)
    expect((await limiter.peek('k')).reason).toBe('banned')
    await wait(MINUTE)
    expect(passed(await calls(2))).toBe(1)
  })

  test('a manual ban refuses even cost 0, keeps the count, and is never shortened', async () => {
    const { limiter, wait } = await setup({ limit: 5, window: '1h' })
    await limiter.consume('k', 2)
    await limiter.ban('k', '10m')
    await limiter.ban('k', '1m')
    expect(await limiter.consume('k', 0)).toMatchObject({ reason: 'banned', retryAfterMs: 10 * MINUTE })
    expect((await limiter.consume('other')).allowed).toBe(true)
    await wait(10 * MINUTE)
    expect(await limiter.consume('k')).toMatchObject({ allowed: true, remaining: 2 })
  })

  test('a ban under one rule charges no other', async () => {
    const { limiter, calls } = await setup({
      rules: [
        { name: 'a', limit: 5 },
        { name: 'b', limit: 5 },
      ],
    })
    await limiter.ban('k', '1m', 'b')
    expect((await calls(3))[2]).toMatchObject({
      rule: 'b',
      rules: [{ allowed: true, remaining: 5 }, { allowed: false }],
    })
  })
}
