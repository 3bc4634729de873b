import { describe, expect, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { inFull } from '../matrix.ts'
import { RATE_ALGORITHMS, START } from '../stores/rig.ts'
import { bucket, logged, pass, STORES, seeded, useFakeTime, watchedStore } from './rig.ts'

useFakeTime()

/** When a caller that tried every millisecond would get its calls through. */
function earliestTimes(rule, count) {
  let now = START
  const limiter = createLimiter({ ...rule, clock: () => now })
  const times = []
  for (; times.length < count; now++) {
    for (let next = limiter.consumeSync('k'); next.allowed; next = limiter.consumeSync('k')) {
      times.push(now + next.delayMs - START)
    }
  }
  limiter.close()
  return times.slice(0, count)
}

describe.each(STORES)('on %s', (_, makeStore) => {
  const setup = (options) => logged({ store: makeStore(), ...options })

  test.each([RATE_ALGORITHMS[0], ...inFull(...RATE_ALGORITHMS.slice(1))])(
    '1,000 calls at 10 a second start in order, as early as a %s allows',
    async (algorithm) => {
      const rule = { algorithm, limit: 10, window: '1s' }
      const { log, call } = setup(rule)
      for (let i = 0; i < 1000; i++) call(i)
      await pass(120_000)
      expect(log).toEqual(earliestTimes(rule, 1000).map((time, i) => [i, time]))
    },
  )

  test.each([
    ['token-bucket', [1000, 1, 1, 1], [0, 1000, 2000, 3000]],
    ['sliding-log', [1000, 1, 1, 1], [0, 1000, 2000, 3000]],
    ['leaky-bucket', [1000, 1, 1, 1], [0, 1000, 2000, 3000]],
  ])(
    'a %s for 1 request a second and a rule for 1,000 tokens are both kept by %j',
    async (algorithm, costs, times) => {
      const { log, call } = setup({
        rules: [
          { name: 'requests', algorithm, limit: 1, window: '1s', cost: 1 },
          {
            name: 'tokens',
            algorithm: algorithm.replace('leaky', 'token'),
            limit: costs[0],
            window: costs[0],
          },
        ],
      })
      for (const cost of costs) call(cost, 'k', { cost })
      await pass(15_000)
      expect(log.map(([, time]) => time)).toEqual(times)
    },
  )

  test('a dear call behind a steady stream of cheap ones is served in its turn', async () => {
    const { log, call, timeOf } = setup(bucket(1000))
    await call('drain', 'k', { cost: 1000 })
    call('before', 'k', { cost: 100 })
    call('dear', 'k', { cost: 800 })
    for (let i = 0; i < 200; i++) {
      call(i, 'k', { cost: 10 })
      await pass(10)
    }
    expect(timeOf('dear')).toBe(900)
    expect(log.slice(1, 4).map(([name]) => name)).toEqual(['before', 'dear', 0])
  })

  test('two streams of cheap calls, one on each of its rules, do not starve a dear call either', async () => {
    const rules = ['a', 'b'].map((name) =>
      bucket(1000, { name, key: (needs) => needs.includes(name) && name }),
    )
    const { call, timeOf } = setup({ rules })
    await call('drain', 'ab', { cost: 1000 })
    call('dear', 'ab', { cost: 800 })
    for (let i = 0; i < 400; i++) {
      for (const name of 'ab') call(i, name, { cost: 50 })
      await pass(10)
    }
    expect(timeOf('dear')).toBeLessThanOrEqual(3 * 800)
  })

  test.each([
    ['rate', { algorithm: 'sliding-log', limit: 1, window: '1h' }],
    ['slots', { algorithm: 'concurrency', limit: 1 }],
  ])('a user who waits on their own %s holds up no other user of a shared rule', async (_, own) => {
    const { log, call } = setup({
      rules: [{ name: 'own', ...own }, bucket(10, { name: 'shared', burst: 1, key: () => 'all' })],
    })
    await call('greedy', 'greedy')
    // Both rules refuse these.
    for (let i = 0; i < 50; i++) call('greedy', 'greedy')
    for (let i = 1; i <= 40; i++) call(i, `user ${i}`)
    await pass(4000)
    expect(log.slice(1)).toEqual(Array.from({ length: 40 }, (_, i) => [i + 1, (i + 1) * 100]))
  })

  test('a call gives up the shared rule when its own limit turns out to be spent', async () => {
    const { limiter, call, timeOf } = setup({
      rules: [{ name: 'own' }, bucket(10, { name: 'shared', burst: 1, key: () => 'all' })],
    })
    await call('first', 'a')
    call('banned', 'b')
    call('other', 'c')
    await pass(50)
    await limiter.ban('b', '10s', 'own')
    await pass(11_000)
    expect([timeOf('other'), timeOf('banned')]).toEqual([100, 10_050])
  })

  test('a higher priority goes first, even past a call that is at the front', async () => {
    const { log, call } = setup(bucket(10, { burst: 1 }))
    await call('first')
    call('low', 'k', { priority: -1 })
    call('plain')
    await pass(50)
    for (const name of ['high', 'high too']) call(name, 'k', { priority: 5 })
    await pass(1000)
    expect(log).toEqual(['first', 'high', 'high too', 'plain', 'low'].map((name, i) => [name, i * 100]))
  })

  test('priority holds under a leaky bucket, whose delay is over when the call starts', async () => {
    const { log, call } = setup({ algorithm: 'leaky-bucket', limit: 10, window: '1s' })
    const calls = [call(0), call(1), call(2)]
    await pass(50)
    call('high', 'k', { priority: 1 })
    await pass(1000)
    expect(log).toEqual([0, 'high', 1, 2].map((name, i) => [name, i * 100]))
    expect(await Promise.all(calls)).toMatchObject(Array(3).fill({ allowed: true, delayMs: 0, limit: 10 }))
  })

  test('`consume`, another key and a call that costs nothing do not queue', async () => {
    const { limiter, call, timeOf } = setup(bucket(10))
    await call('first', 'k', { cost: 5 })
    call('dear', 'k', { cost: 10 })
    await pass(0)
    await Promise.all([call('free', 'k', { cost: 0 }), call('other', 'other')])
    expect((await limiter.consume('k')).allowed).toBe(true)
    await pass(1000)
    expect(['free', 'other', 'dear'].map(timeOf)).toEqual([0, 0, 600])
  })

  test.each([...inFull(['one key', () => 'k']), ['a key each', (i) => i]])(
    'under a shared rule, the store is asked as often for 10,000 waiters as for 100, with %s',
    async (_, keyOf) => {
      const decisionsFor = async (count) => {
        const store = makeStore()
        const rules = [
          { name: 'own', limit: 1e6 },
          bucket(10, { name: 'shared', burst: 1, key: () => 'all' }),
        ]
        const { limiter, call } = logged({ store, rules })
        for (let i = 0; i < count; i++) call(i, keyOf(i))
        await pass(5000)
        await limiter.close()
        return store.decisions
      }
      expect([await decisionsFor(10_000), await decisionsFor(100)]).toEqual([102, 102])
    },
  )
})

test.each([1, 2, 3])('calls start in order on a store that answers in any order (seed %i)', async (seed) => {
  const random = seeded(seed)
  const { log, call } = logged({ store: watchedStore(() => Math.floor(random() * 4)), ...bucket(1000) })
  for (let i = 0; i < 300; i++) call(i, 'k', { cost: random() < 0.1 ? 400 : 5 })
  await pass(30_000)
  expect(log.map(([name]) => name)).toEqual([...Array(300).keys()])
})

test('calls that all fit go to a slow store together, beyond `maxWaiting` and with no time to wait', async () => {
  const { log, call } = logged({ store: watchedStore(() => 50), limit: 1000, maxWaiting: 10 })
  for (let i = 0; i < 500; i++) call(i, 'k', { maxWait: i % 2 === 0 ? 0 : '1m' })
  await pass(200)
  expect(log.filter((entry) => entry.length === 2)).toHaveLength(500)
})
