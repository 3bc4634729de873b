import { createLimiter } from '@weirkit/core'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { FULL } from '../matrix.ts'
import { ALGORITHMS, passed, RATE_ALGORITHMS, START } from '../stores/rig.ts'
import { rig, useFakeTime, wait } from './rig.ts'

useFakeTime()

const forADay = (algorithm) => (RATE_ALGORITHMS.includes(algorithm) ? { window: '1d' } : {})

describe.each(ALGORITHMS)('%s', (algorithm) => {
  test('starts from its share of what was left', async () => {
    const { calls, breakDown } = rig({ algorithm, limit: 100 }, { replicas: 4 })
    await calls(59)
    await breakDown()
    expect(passed(await calls(30))).toBe(11)
    expect(passed(await calls(30, 'unheard of'))).toBe(algorithm === 'calendar' ? 3 : 25)
  })

  test('keeps a throttled key throttled', async () => {
    const { calls, breakDown } = rig({ algorithm, limit: 3 }, { replicas: 5 })
    await calls(4)
    await breakDown()
    await wait(100)
    expect((await calls(1))[0]).toMatchObject({ reason: 'limit', degraded: true, limit: 3, remaining: 0 })
  })

  test('admits one share in all, however many outages there are', async () => {
    const { calls, transport } = rig({ algorithm, limit: 100, ...forADay(algorithm) }, { replicas: 4 })
    const admitted = []
    for (let outage = 0; outage < 4; outage++) {
      transport.mode = 'up'
      await wait(3200)
      expect((await calls(1))[0].degraded).toBe(false)
      transport.mode = 'broken'
      admitted.push(passed(await calls(10)))
    }
    expect(admitted).toEqual([10, 10, 5, 0])
  })

  test('settles its own decisions in memory', async () => {
    const { calls, transport, breakDown } = rig({ algorithm, limit: 1 })
    await breakDown()
    await (await calls(1))[0].settle(0)
    const [again] = await calls(1)
    await again.settle(0)
    transport.mode = 'up'
    await wait(200)
    expect(again.allowed).toBe(true)
    expect(transport.requests).toEqual(['probe'])
  })

  test('follows the refund of a decision that the store made', async () => {
    const { calls, breakDown } = rig({ algorithm, limit: 2 })
    const [, second] = await calls(2)
    await breakDown()
    await second.settle(0)
    expect(passed(await calls(3))).toBe(1)
  })
})

test.each(RATE_ALGORITHMS)('%s: a steady client under its limit notices nothing', async (algorithm) => {
  const { calls, transport, breakDown } = rig({ algorithm, limit: 70 })
  transport.skewMs = 23_456
  for (let second = 0; second < 240; second++) {
    if (second === 100) await breakDown()
    expect((await calls(1))[0]).toMatchObject({ allowed: true, degraded: second >= 100 })
    await wait(1000)
  }
})

test('a call that cost nothing is settled in full, against the share of every outage', async () => {
  const { calls, transport, breakDown } = rig({ limit: 100, window: '1h' }, { replicas: 4 })
  await breakDown()
  await (await calls(1, 'k', 0))[0].settle(20)
  transport.mode = 'up'
  await wait(3200)
  expect((await calls(1))[0].degraded).toBe(false)
  transport.mode = 'broken'
  expect(passed(await calls(30))).toBe(5)
})

test('a bucket refills at its share of the rate', async () => {
  const { calls, breakDown } = rig({ algorithm: 'token-bucket', limit: 60 }, { replicas: 4 })
  await calls(60)
  await breakDown()
  await wait(20_000)
  expect(passed(await calls(20))).toBe(5)
})

test("windows keep the store's edges, whatever the local clock says", async () => {
  const { calls, transport, breakDown } = rig({ algorithm: 'fixed-window', limit: 1 })
  transport.skewMs = 3_650_000
  await calls(1)
  await breakDown()
  expect((await calls(1))[0]).toMatchObject({ retryAfterMs: 10_000, resetAt: START + 3_660_000 })
})

test("a slow reply doesn't set a limiter's own clock ahead", async () => {
  const { calls, transport, breakDown } = rig({
    algorithm: 'fixed-window',
    limit: 1,
    clock: () => Date.now(),
  })
  transport.latencyMs = 200
  await Promise.all([calls(1), wait(200)])
  await breakDown()
  expect((await calls(1))[0].retryAfterMs).toBe(59_800)
})

test('a whole share admits one call that fits the undivided limit, and no more', async () => {
  const { calls, breakDown } = rig({ limit: 100 }, { replicas: 10 })
  await breakDown()
  expect((await calls(1, 'k', 101))[0].reason).toBe('too-costly')
  expect(await calls(2, 'k', 60)).toMatchObject([{ allowed: true, remaining: 0 }, { reason: 'limit' }])
})

test('rounding up does not let a refused cost through', async () => {
  const { calls, breakDown } = rig({ limit: 4 }, { replicas: 4 })
  await calls(2, 'k', 3)
  await breakDown()
  expect((await calls(1, 'k', 3))[0].reason).toBe('limit')
})

test('bans and lockouts stay in force until they end', async () => {
  const { limiter, calls, breakDown } = rig({ limit: 2, ban: ['1h'] })
  await calls(3, 'locked')
  await limiter.ban('banned', '1h')
  await limiter.ban('pardoned', '1h')
  await limiter.reset('pardoned')
  await breakDown()
  const reasons = async () =>
    (await Promise.all(['locked', 'banned', 'pardoned'].map((key) => limiter.peek(key)))).map(
      (each) => each.reason,
    )
  await wait(3_599_999)
  expect(await reasons()).toEqual(['banned', 'banned', undefined])
  await wait(1)
  expect(await reasons()).toEqual([undefined, undefined, undefined])
})

test('slots heard of count for one lease, and slots taken since stay taken', async () => {
  const { calls, breakDown } = rig({ algorithm: 'concurrency', limit: 3, lease: '10s' })
  await calls(2)
  await breakDown()
  expect(passed(await calls(3))).toBe(1)
  await wait(10_000)
  expect(passed(await calls(3))).toBe(2)
})

test.runIf(FULL)('a throttled key outlasts a flood of more keys than are remembered', async () => {
  const { limiter, calls, warnings, breakDown } = rig({ limit: 5 })
  await calls(6)
  await breakDown()
  await calls(1, 'early')
  for (let i = 0; i < 300_000; i++) await limiter.consume(`flood ${i}`, 2)
  expect((await limiter.peek('k')).reason).toBe('limit')
  expect((await limiter.peek('early')).remaining, 'evicted, so memory is bounded').toBe(5)
  expect(warnings).toEqual(['WEIRKIT_STORE_DOWN', 'WEIRKIT_CHARGES_LOST'])
})

test("whenDown 'allow' passes, and 'deny' refuses with a wait", async () => {
  const [allow, deny] = [rig({ limit: 1, whenDown: 'allow' }), rig({ limit: 1, whenDown: 'deny' })]
  await Promise.all([allow.breakDown(), deny.breakDown()])
  expect((await allow.calls(3))[2]).toMatchObject({ allowed: true, degraded: true })
  expect((await deny.calls(1))[0]).toMatchObject({
    reason: 'unavailable',
    degraded: true,
    retryAfterMs: 1000,
  })
})

test('a degraded refusal starts no lockout', async () => {
  const { calls, breakDown } = rig({ algorithm: 'fixed-window', limit: 2, window: '1s', ban: ['1h'] })
  await breakDown()
  expect((await calls(3))[2]).toMatchObject({ reason: 'limit', retryAfterMs: 1000 })
  await wait(1000)
  expect(passed(await calls(3))).toBe(2)
})

test('a shadow rule that would refuse takes no slot', async () => {
  const { calls, breakDown } = rig({ algorithm: 'concurrency', limit: 2, lease: '10s', shadow: true })
  await calls(2)
  await breakDown()
  await calls(5)
  await wait(10_000)
  expect((await calls(1))[0].rules[0]).toMatchObject({ allowed: true, remaining: 1 })
})

test('a long log that was reset elsewhere is dropped from the mirror in a few steps', async () => {
  const { calls, transport, breakDown } = rig({ algorithm: 'sliding-log', limit: 1000, window: '1h' })
  for (let i = 0; i < 1000; i++) {
    await calls(1)
    vi.setSystemTime(Date.now() + 1)
  }
  const [rule] = transport.rules.values()
  transport.memory.run({ kind: 'reset', rule, key: 'k' })
  const refund = vi.spyOn(Object.getPrototypeOf(rule.algorithm), 'refund')
  onTestFinished(() => refund.mockRestore())
  await calls(1)
  expect(refund).toHaveBeenCalledTimes(16)
  await breakDown()
  expect((await calls(1))[0].remaining).toBe(998)
})

test("a new key reads no other limiter's clock", async () => {
  const { store, calls, breakDown } = rig()
  const clock = vi.fn(() => Date.now())
  for (let i = 0; i < 500; i++) {
    const other = createLimiter({ store, name: `other ${i}`, clock, onWarning() {} })
    onTestFinished(() => other.close())
  }
  await calls(1, 'heard of')
  await breakDown()
  await calls(1, 'decided locally')
  expect(clock).not.toHaveBeenCalled()
})
