import { getEventListeners } from 'node:events'
import { describe, expect, test, vi } from 'vitest'
import { createLimiter } from 'weirkit'
import { FULL } from '../matrix.ts'
import { RATE_ALGORITHMS } from '../stores/rig.ts'
import { bucket, elapsed, logged, pass, STORES, seeded, useFakeTime, watchedStore } from './rig.ts'

useFakeTime()

const EXCEEDED = 'WEIRKIT_WAIT_EXCEEDED'
const ONE_SLOT = { algorithm: 'concurrency', limit: 1 }

describe.each(STORES)('on %s', (_, makeStore) => {
  const setup = (options) => logged({ store: makeStore(), ...options })

  test.each(RATE_ALGORITHMS)(
    'a queue under a %s keeps exactly the calls that can start in time',
    async (algorithm) => {
      const startsOf = async (maxWait) => {
        await pass(10_000 - (Date.now() % 10_000))
        const { log, call } = setup({ algorithm, limit: 10, window: '1s', maxWait })
        for (let i = 0; i < 60; i++) call(i)
        await pass(9000)
        return log.map(([name, time, code]) => [name, time % 10_000, code]).sort(([a], [b]) => a - b)
      }
      const unlimited = await startsOf(Infinity)
      const limited = await startsOf('2s')
      expect(limited.filter(([, , code]) => !code)).toEqual(unlimited.filter(([, time]) => time <= 2000))
      // A sliding window is a little slower than its rate, so a few learn late that they won't make it.
      const toldLate = limited.filter(([, time, code]) => code && time > 0)
      expect(toldLate.length).toBeLessThanOrEqual(algorithm === 'sliding-window' ? 1 : 0)
    },
  )

  test('each way of giving up has its own message, and carries a refusal', async () => {
    const { call, log } = setup({
      maxWaiting: 1,
      rules: [bucket(10, { name: 'rate' }), { name: 'slots', ...ONE_SLOT }],
    })
    await call('first', 'k', { cost: 10 })
    const tooLong = await call('too long', 'k', { cost: 10, maxWait: 999 })
    const timeout = call('timeout', 'k', { maxWait: '5s' })
    const errors = [tooLong, await call('too costly', 'k', { cost: 11 }), await call('full')]
    await pass(5000)
    expect([...errors, await timeout]).toMatchObject(
      [
        [/longer than `maxWait`/, { reason: 'limit', retryAfterMs: 1000 }],
        [/can ever allow at once, which is 10/, { reason: 'too-costly', retryAfterMs: Infinity }],
        [/`maxWaiting` calls already wait/, { reason: 'limit' }],
        [/all of `maxWait`/, { reason: 'limit', rule: 'slots' }],
      ].map(([message, decision]) => ({
        code: EXCEEDED,
        message: expect.stringMatching(message),
        decision: { allowed: false, ...decision },
      })),
    )
    expect(log.map(([, time]) => time)).toEqual([0, 0, 0, 0, 5000])
  })

  test('the call behind one that aborts takes its place at once', async () => {
    const { log, call } = setup(bucket(10))
    const controller = new AbortController()
    await call('first', 'k', { cost: 10 })
    call('dear', 'k', { cost: 10, signal: controller.signal })
    call('cheap')
    await pass(500)
    controller.abort('enough')
    call('late', 'k', { signal: controller.signal })
    await pass(0)
    expect(log.slice(1).sort()).toEqual([
      ['cheap', 500],
      ['dear', 500, 'enough'],
      ['late', 500, 'enough'],
    ])
  })

  test('a long ban ends a whole queue with one question', async () => {
    const store = makeStore()
    const { limiter, log, call } = logged({ store, ...bucket(1000, { burst: 1 }), maxWait: '1m' })
    await call('first')
    for (let i = 0; i < 1000; i++) call(i)
    await limiter.ban('k', '1h')
    await pass(1)
    expect(log.filter(([, , code]) => code === EXCEEDED)).toHaveLength(1000)
    expect(store.decisions).toBeLessThan(5)
  })

  test('a `maxWait` beyond the range of timers is kept', async () => {
    const { log, call } = setup({ ...ONE_SLOT, maxWait: '30d' })
    await call('first')
    call('second')
    await pass(5000)
    expect(log).toHaveLength(1)
  })

  test('a call that aborts in the last moments of a leaky bucket is refunded', async () => {
    const { call, timeOf } = setup({ algorithm: 'leaky-bucket', limit: 10, window: '1s' })
    const controller = new AbortController()
    call('first')
    call('aborted', 'k', { signal: controller.signal })
    call('next')
    await pass(90)
    controller.abort('no')
    await pass(200)
    expect(['aborted', 'next'].map(timeOf)).toEqual([90, 100])
  })

  test('close rejects the calls that wait, those whose key is not yet known, and later ones', async () => {
    const { limiter, log, call } = setup({
      limit: 1,
      key: (key) => (key === 'slow' ? new Promise(() => {}) : key),
    })
    await call('first')
    const calls = [call('front'), call('behind'), call('slow', 'slow')]
    await pass(10)
    await limiter.close()
    await Promise.all([...calls, call('later')])
    expect(log.slice(1).map(([, , code]) => code)).toEqual(Array(4).fill('WEIRKIT_CLOSED'))
    expect(vi.getTimerCount()).toBe(0)
  })
})

test.runIf(FULL).each([
  ['a local store', () => undefined],
  ['a store that is often answering', (random) => () => Math.floor(random() * 3)],
])('10,000 waiters that abort, time out or are closed leave nothing behind on %s', async (_, latencyOf) => {
  const random = seeded(7)
  const below = (count) => Math.floor(random() * count)
  const store = watchedStore(latencyOf(random))
  const options = {
    name: 'shared',
    store,
    rules: [
      { name: 'total', algorithm: 'fixed-window', limit: 1e6, window: '1d', key: () => 'all' },
      { name: 'slots', algorithm: 'concurrency', limit: 8, key: () => 'all' },
      bucket(40, { name: 'own', burst: 4, key: async (user) => user }),
    ],
  }
  const heard = []
  const limiter = createLimiter({ ...options, onDecision: (decision) => heard.push(decision.allowed) })
  const controllers = Array.from({ length: 2000 }, () => new AbortController())
  const ends = {}
  let charged = 0
  for (let i = 0; i < 10_000; i++) {
    const cost = 1 + below(3)
    const work = () => {
      charged += cost
      return new Promise((resolve) => setTimeout(resolve, below(10), 'done'))
    }
    const { signal } = controllers[below(2000)]
    limiter
      .run(below(30), work, { cost, signal, priority: below(3), maxWait: [0, 3, 40, Infinity][below(4)] })
      .catch((error) => error.code ?? error)
      .then((end) => (ends[end] = (ends[end] ?? 0) + 1))
    if (i % 10 === 0) controllers[below(2000)].abort('aborted')
    if (i % 5 === 0) await pass(1)
  }
  limiter.close()
  await pass(100)

  expect(Object.keys(ends).sort()).toEqual(['WEIRKIT_CLOSED', EXCEEDED, 'aborted', 'done'])
  expect(Math.min(...Object.values(ends))).toBeGreaterThan(100)
  expect(Object.values(ends).reduce((sum, count) => sum + count)).toBe(10_000)
  expect(heard.filter(Boolean)).toHaveLength(ends.done)
  expect(vi.getTimerCount()).toBe(0)
  expect(controllers.flatMap(({ signal }) => getEventListeners(signal, 'abort'))).toEqual([])
  const left = createLimiter(options).peek('new')
  await pass(10)
  expect((await left).rules.slice(0, 2).map((rule) => rule.remaining)).toEqual([1e6 - charged, 8])
})

test("close waits for the refund of a call in a leaky bucket's delay", async () => {
  const { limiter, call, log } = logged({
    ...bucket(50, { algorithm: 'leaky-bucket' }),
    store: watchedStore(() => 2),
  })
  call('first')
  call('delayed')
  await pass(10)
  const closed = limiter.close().then(elapsed)
  await pass(10)
  expect(log).toEqual([
    ['first', 4],
    ['delayed', 10, 'WEIRKIT_CLOSED'],
  ])
  // The refund takes 2 ms each way.
  expect(await closed).toBe(14)
})

test('a call that aborts while the store admits it is refunded before the next one asks', async () => {
  const { log, call } = logged({ store: watchedStore(() => 10), limit: 1, window: '1h', maxWait: '1s' })
  const controller = new AbortController()
  call('aborted', 'k', { signal: controller.signal })
  call('next')
  await pass(5)
  controller.abort('no')
  await pass(100)
  expect(log).toEqual([
    ['aborted', 5, 'no'],
    ['next', 60],
  ])
})

test.each([
  [5, /For a cost, write \{ cost: 5 \}/],
  [{ weight: 5 }, /Write `cost`/],
  [{ cost: -1 }, /A cost must be/],
  [{ maxWait: 'soon' }, /`maxWait` must be a duration/],
  [{ priority: Number.NaN }, /`priority` must be a finite number/],
  [{ signal: new AbortController() }, /`controller.signal`/],
])('the options %j are refused', async (options, message) => {
  const limiter = createLimiter()
  await expect(limiter.acquire('k', options)).rejects.toThrow(message)
  await expect(limiter.run('k', () => {}, options)).rejects.toThrow(message)
  expect((await limiter.peek('k')).remaining).toBe(100)
})

test('bad defaults, and work that is no function, are refused', async () => {
  expect(() => createLimiter({ maxWait: -1 })).toThrow('`maxWait`')
  expect(() => createLimiter({ maxWaiting: 0 })).toThrow('`maxWaiting`')
  await expect(createLimiter().run('k', { cost: 1 })).rejects.toThrow('`work` must be a function')
})
