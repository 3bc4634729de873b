import { describe, expect, test } from 'vitest'
import { inFull } from '../matrix.ts'
import { bucket, elapsed, logged, pass, STORES, seeded, useFakeTime, watchedStore } from './rig.ts'

useFakeTime()

/** Gives a rule to the calls whose subject has its name in it, all under one key. */
const named = (name, rule) => ({ ...rule, name, key: (needs) => needs.includes(name) && name })
/** How long a slot on a remote store may be left to other processes. */
const PAUSE_MS = 150
const ONE_SLOT = { algorithm: 'concurrency', limit: 1 }
const HOURLY = { algorithm: 'sliding-log', limit: 1, window: '1h', cost: 1 }

describe.each([STORES[0], ...inFull(STORES[1])])('on %s', (_, makeStore) => {
  const setup = (rules) => logged({ store: makeStore(), rules })

  /** Keeps one call of `needs` running or waiting, each for `jobMs`, until the limiter is closed. */
  function keepBusy(limiter, needs, jobMs, cost = 1) {
    const job = () => new Promise((resolve) => setTimeout(resolve, jobMs))
    const next = () => limiter.run(needs, job, { cost }).then(next, () => {})
    next()
  }

  test('a dear call that two rules refuse waits for each at most once', async () => {
    const { limiter, call, timeOf } = setup([named('a', bucket(1000)), named('b', bucket(1000))])
    await Promise.all([call('drain', 'a', { cost: 1000 }), call('drain', 'b', { cost: 700 })])
    call('dear', 'ab', { cost: 800 })
    await pass(1)
    for (const needs of 'ab') keepBusy(limiter, needs, 10, 50)
    await pass(3000)
    expect(timeOf('dear')).toBeLessThanOrEqual(2 * 800)
  })

  test('a call that needs two slots is not starved by long jobs that take each in turn', async () => {
    const { limiter, call, timeOf } = setup([named('a', ONE_SLOT), named('b', ONE_SLOT)])
    keepBusy(limiter, 'a', 5000)
    await pass(2500)
    keepBusy(limiter, 'b', 5000)
    call('both', 'ab')
    await pass(120_000)
    expect(timeOf('both')).toBeLessThanOrEqual(2500 + 3 * 5000)
  })

  const KINDS = {
    'a quick rate': [bucket(1000, { window: 100 }), 5],
    'a slow rate': [bucket(1000, { algorithm: 'sliding-log', window: '3s' }), 100],
    'short jobs': [ONE_SLOT, 70],
    'long jobs': [ONE_SLOT, 7000],
  }
  const kinds = Object.keys(KINDS)
  test.each([
    ['a quick rate', 'a slow rate', 'long jobs'],
    ...inFull(...kinds.flatMap((a) => kinds.flatMap((b) => kinds.map((c) => [a, b, c])))),
  ])('a dear call gets past cheap ones under %s, %s and %s', async (...three) => {
    const { limiter, call, timeOf } = setup(three.map((kind, i) => named('abc'[i], KINDS[kind][0])))
    for (const [i, kind] of three.entries()) {
      keepBusy(limiter, 'abc'[i], KINDS[kind][1], 100)
      await pass(1234)
    }
    const calledAt = elapsed()
    call('dear', 'abc', { cost: 900 })
    while (timeOf('dear') === undefined && elapsed() < 60_000) await pass(1000)
    expect(timeOf('dear') - calledAt).toBeLessThanOrEqual(3 * 7000)
  })

  test("a dear call that waits on its user's own limit never has the shared rule", async () => {
    const { log, call } = setup([
      { name: 'own', ...ONE_SLOT },
      bucket(1000, { name: 'shared', key: () => 'all' }),
    ])
    await call('greedy', 'greedy', { cost: 1000 })
    call('greedy', 'greedy', { cost: 900 })
    for (let i = 1; i <= 50; i++) call(i, `user ${i}`, { cost: 100 })
    await pass(5000)
    expect(log.slice(1)).toEqual(Array.from({ length: 50 }, (_, i) => [i + 1, (i + 1) * 100]))
  })

  test('a user who waits an hour on their own limit holds none of the several rules that they share', async () => {
    const { log, call } = setup([
      { name: 'own', ...HOURLY, key: ([user]) => user },
      bucket(1000, { name: 'model', key: ([, model]) => model }),
    ])
    await call('greedy', ['greedy', 'large'], { cost: 1000 })
    for (const model of ['large', 'small']) call('greedy', ['greedy', model], { cost: 900 })
    for (let i = 1; i <= 50; i++) call(i, [i, 'large'], { cost: 100 })
    await pass(5000)
    expect(log.slice(1)).toEqual(Array.from({ length: 50 }, (_, i) => [i + 1, (i + 1) * 100]))
  })

  test.each([0, 5000])(
    'users of a stuck organisation leave a shared rule to others, after it was full for %i ms',
    async (fullMs) => {
      const { call, timeOf } = setup([
        { name: 'user', ...ONE_SLOT, key: (user) => user },
        { name: 'organisation', ...ONE_SLOT, key: (user) => user[0] },
        { name: 'shared', ...ONE_SLOT, limit: 2, key: () => 'all' },
      ])
      const [, other] = await Promise.all([call('a1', 'a1'), call('b1', 'b1')])
      for (const user of ['a2', 'a3', 'c1']) call(user, user)
      await pass(fullMs)
      await other.release()
      await pass(10_000)
      expect(timeOf('c1')).toBeLessThanOrEqual(fullMs + PAUSE_MS)
    },
  )

  test('a user with a long wait of their own leaves shared slots to others, however long those were full', async () => {
    const { call, timeOf } = setup([
      { name: 'own', ...HOURLY, window: '30s' },
      { name: 'shared', ...ONE_SLOT, key: () => 'all' },
    ])
    const first = await call('first', 'greedy')
    for (const user of ['greedy', 'other']) call(user, user)
    await pass(20_000)
    await first.release()
    await pass(10_000)
    expect(timeOf('other')).toBeLessThanOrEqual(20_000 + PAUSE_MS)
  })

  test('a call whose own limit is spent again while it waits for the shared rule lets that go', async () => {
    const { limiter, call, timeOf } = setup([
      { name: 'own', ...HOURLY, window: '10s', key: ([user]) => user },
      bucket(1, { name: 'shared', key: ([, isShared]) => isShared && 'all' }),
    ])
    await call('first', ['greedy', true])
    call('greedy', ['greedy', true])
    await pass(9500)
    await call('other', ['other', true])
    await pass(500)
    await limiter.consume(['greedy', false])
    call('next', ['next', true])
    await pass(11_000)
    expect(['next', 'greedy'].map(timeOf)).toEqual([10_500, 20_000])
  })
})

test.each([1, ...inFull(2, 3, 4, 5, 6, 7, 8, 9, 10)])(
  'calls under any mix of rules never wait for each other for good (seed %i)',
  async (seed) => {
    const random = seeded(seed)
    const below = (count) => Math.floor(random() * count)
    const kinds = [ONE_SLOT, ONE_SLOT, bucket(100), bucket(100, { algorithm: 'sliding-log' })]
    const { limiter } = logged({
      store: watchedStore(seed % 2 === 0 ? undefined : () => below(4)),
      rules: kinds.map((kind, i) => ({ ...kind, name: `rule ${i}`, key: (keys) => keys[i] })),
    })
    const ends = []
    for (let i = 0; i < 200; i++) {
      const controller = new AbortController()
      if (below(10) === 0) setTimeout(() => controller.abort('aborted'), below(500))
      const keys = kinds.map(() => [false, 'all', `user ${below(3)}`][below(3)])
      const job = () => new Promise((resolve) => setTimeout(resolve, below(200), 'done'))
      const end = (how) => ends.push(how)
      limiter
        .run(keys, job, { cost: 1 + below(90), priority: below(3), signal: controller.signal })
        .then(end, end)
      await pass(below(30))
    }
    // One at a time, each call would need at most a window and a job.
    await pass(200 * 1200)
    expect(ends).toHaveLength(200)
    expect(new Set(ends)).toEqual(new Set(['done', 'aborted']))
  },
)
