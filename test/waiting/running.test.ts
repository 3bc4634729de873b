// When and where the user's own code runs.
import { AsyncLocalStorage } from 'node:async_hooks'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { rateLimit } from 'weirkit/fetch'
import { elapsed, logged, pass, STORES, useFakeTime } from './rig.ts'

useFakeTime()

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
/** Time passes, but no promise's callback can run. */
const beBusy = (ms) => vi.advanceTimersByTime(ms)
const mostInASecond = (starts) =>
  Math.max(...starts.map((from) => starts.filter((at) => at >= from && at < from + 1000).length))

const TEN_A_SECOND = { algorithm: 'sliding-log', limit: 10, window: '1s' }

describe.each(STORES)('on %s', (_, makeStore) => {
  const setup = (options) => logged({ store: makeStore(), ...options })

  test("`onDecision` runs in each call's own async context, however the call ends", async () => {
    const context = new AsyncLocalStorage()
    const heard = []
    const { limiter, call } = setup({
      algorithm: 'concurrency',
      limit: 1,
      onDecision: (_, subject) => heard.push([subject, context.getStore()]),
      key: () => 'all',
    })
    const controller = new AbortController()
    const options = { late: { maxWait: 15 }, aborted: { signal: controller.signal } }
    for (const name of ['a', 'b', 'c', 'late', 'aborted'])
      context.run(name, () => limiter.run(name, () => sleep(10), options[name]).catch(() => {}))
    context.run('d', () => call('d', 'd'))
    context.run('closed', () => call('closed', 'closed'))
    await pass(5)
    controller.abort()
    await pass(100)
    await limiter.close()
    await pass(0)
    expect(heard).toEqual(['a', 'aborted', 'b', 'late', 'c', 'd', 'closed'].map((name) => [name, name]))
  })

  test('ten jobs start in any second, though their caller is busy for 300 ms after it has made the calls', async () => {
    const { limiter } = setup(TEN_A_SECOND)
    const starts = []
    for (let i = 0; i < 20; i++) limiter.run('k', () => starts.push(elapsed()))
    beBusy(300)
    await pass(3000)
    expect([starts.length, mostInASecond(starts)]).toEqual([20, 10])
  })

  describe('`run` inside `run`', () => {
    const slots = () => setup({ algorithm: 'concurrency', limit: 2, lease: '5s' }).limiter
    const ending = (promise) =>
      promise.then(
        () => 'done',
        (error) => `${error.code} ${error.message}`,
      )
    const DEADLOCK = expect.stringMatching(/^WEIRKIT_WAIT_EXCEEDED .*inside `run`.*second limiter/)

    /** Both outer calls get their slots at the same moment, and the result is how each ends. */
    async function twoOf(limiter, work) {
      const first = [0, 1].map(() => limiter.run('k', () => sleep(10)))
      const ends = [0, 1].map(() => ending(limiter.run('k', work)))
      await pass(6000)
      await Promise.all(first)
      return (await Promise.all(ends)).sort()
    }

    test('fails with the cause if the outer calls hold every slot, and that frees the others', async () => {
      const limiter = slots()
      expect(await twoOf(limiter, () => limiter.run('k', () => {}))).toEqual([DEADLOCK, 'done'])
    })

    test.runIf(Number.parseInt(process.versions.node, 10) >= 24)('also after an `await`', async () => {
      const limiter = slots()
      const work = () => sleep(10).then(() => limiter.run('k', () => {}))
      expect(await twoOf(limiter, work)).toEqual([DEADLOCK, 'done'])
    })

    test('fails where it goes deeper than there are slots', async () => {
      const limiter = slots()
      const descend = () => limiter.run('k', descend)
      const end = ending(descend())
      await pass(6000)
      expect(await end).toEqual(DEADLOCK)
    })

    test('waits for a long job that holds one of the slots', async () => {
      const limiter = slots()
      limiter.run('k', () => sleep(20_000))
      const end = ending(limiter.run('k', () => limiter.run('k', () => {})))
      await pass(21_000)
      expect(await end).toBe('done')
    })

    test('lets work queue calls that it does not wait for', async () => {
      const limiter = slots()
      const ends = []
      const visit = (depth) => async () => {
        for (let i = 0; i < 2 && depth < 3; i++) ends.push(ending(limiter.run('k', visit(depth + 1))))
        await sleep(4000)
      }
      limiter.run('k', visit(0))
      await pass(40_000)
      expect(await Promise.all(ends)).toEqual(Array(14).fill('done'))
    })
  })
})

test('ten jobs start in any second, though the jobs before them keep the process busy', async () => {
  const { limiter } = logged(TEN_A_SECOND)
  const starts = []
  const job = () => starts.push(elapsed()) === 11 && beBusy(300)
  for (let i = 0; i < 40; i++) limiter.run('k', job)
  await pass(5000)
  expect([starts.length, mostInASecond(starts)]).toEqual([40, 10])
})

test.each([
  [30, 500],
  [100, 450],
])(
  'a fast leaky bucket goes on starting requests while each round of the event loop takes %i ms',
  async (roundMs, least) => {
    let now = 0
    const monotonic = vi.spyOn(performance, 'now').mockImplementation(() => now)
    onTestFinished(() => monotonic.mockRestore())
    let started = 0
    const rule = { algorithm: 'leaky-bucket', limit: 1000, window: '1s' }
    const handle = rateLimit({ ...rule, address: () => '203.0.113.7' }).wrap(
      () => new Response(`${++started}`),
    )
    for (let i = 0; i < 500; i++) handle(new Request('http://localhost/'))
    await pass(0)
    while (now < 1000) {
      // The clock jumps before any timer runs.
      now += roundMs
      await pass(roundMs)
    }
    expect(started).toBeGreaterThanOrEqual(least)
  },
)
