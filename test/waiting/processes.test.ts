import { expect, onTestFinished, test } from 'vitest'
import { rateLimit } from 'weirkit/fetch'
import { inFull } from '../matrix.ts'
import { FakeTransport } from '../outage/fake-transport.ts'
import { elapsed, logged, pass, seeded, useFakeTime, watchedStore } from './rig.ts'

useFakeTime()

/** Limiters on one remote store, as separate processes have them. */
function fleet(limit, latencyMs = 1, options = {}) {
  const store = watchedStore(() => latencyMs)
  return { store, join: () => logged({ store, name: 'jobs', algorithm: 'concurrency', limit, ...options }) }
}

/** Keeps `calls` calls running or waiting until the limiter is closed. */
function keepBusy({ limiter }, calls, jobMs) {
  const done = { jobs: 0, busyMs: 0 }
  async function job() {
    const ms = jobMs()
    done.jobs++
    done.busyMs += ms
    await new Promise((resolve) => setTimeout(resolve, ms))
  }
  const next = () => limiter.run('k', job).then(next, () => {})
  for (let i = 0; i < calls; i++) next()
  return done
}

const varied =
  (random = seeded(1)) =>
  () =>
    200 + Math.floor(200 * random())

test.each([
  ['a long queue', 4, 50, varied(), 3500],
  ['jobs that all end together', 4, 50, () => 300, 3500],
  ['just as many loops as slots', 4, 4, varied(), 3500],
  ['many slots', 20, 50, varied(), 1200],
  ['the only slot', 1, 50, varied(), 11_000],
])('a process with %s leaves one to another process', async (_, limit, calls, jobMs, withinMs) => {
  const { join } = fleet(limit)
  keepBusy(join(), calls, jobMs)
  const { limiter } = join()
  for (let i = 0; i < 3; i++) {
    await pass(1050)
    const waited = limiter.run('k', () => 'ran', { maxWait: withinMs }).catch(({ code }) => code)
    await pass(withinMs + 10)
    expect(await waited).toBe('ran')
  }
})

test.each([1, 4, ...inFull(20)])(
  'a process that is alone keeps %i slots busy, and asks little',
  async (limit) => {
    const { store, join } = fleet(limit, 0)
    const done = keepBusy(join(), 50, varied())
    await pass(30_000)
    expect(done.busyMs / (limit * elapsed())).toBeGreaterThan(0.98)
    expect(store.decisions / done.jobs).toBeLessThan(5)
  },
)

test('a call with no time to wait takes a slot that is left to other processes', async () => {
  const member = fleet(1, 0, { maxWait: 100 }).join()
  const done = keepBusy(member, 1, () => 100)
  await pass(12_050)
  expect(done.jobs).toBe(121)
})

test('calls keep their priority while a slot is left to other processes', async () => {
  const { log, call } = fleet(1, 0).join()
  const first = await call('first')
  call('low')
  await pass(10_000)
  await first.release()
  await pass(50)
  call('high', 'k', { priority: 1 })
  await pass(500)
  expect(log.slice(1)).toEqual([['high', 10_150]])
})

test('calls that wait for slots under many keys ask less often', async () => {
  const { store, join } = fleet(1, 0)
  const { call } = join()
  for (let i = 0; i < 400; i++) call(i, `key ${i % 200}`)
  await pass(500)
  const before = store.decisions
  await pass(1000)
  expect(store.decisions - before).toBeLessThanOrEqual(1000)
})

test('in an outage a process leaves no slot free, and once the store is back it does again', async () => {
  const transport = new FakeTransport()
  const options = {
    store: transport.store(),
    name: 'jobs',
    algorithm: 'concurrency',
    limit: 1,
    onWarning() {},
  }
  transport.mode = 'broken'
  const done = keepBusy(logged(options), 3, () => 100)
  await pass(25_050)
  expect(done.jobs).toBe(251)

  transport.mode = 'up'
  await pass(1000)
  const { call, log } = logged({ ...options, store: transport.store() })
  call('other')
  await pass(10_000)
  expect(log).toEqual([['other', expect.any(Number)]])
})

test('an adapter that holds requests leaves a slot to another process, and refuses none for it', async () => {
  const store = watchedStore(() => 0)
  const statuses = new Set()
  function serve(maxWait) {
    const limiter = rateLimit({
      store,
      name: 'api',
      algorithm: 'concurrency',
      limit: 4,
      key: () => 'k',
      address: () => '203.0.113.7',
      maxWait,
    })
    onTestFinished(() => void limiter.close())
    const handle = limiter.wrap(async () => {
      await new Promise((resolve) => setTimeout(resolve, 300))
      return new Response(null)
    })
    return async () => (await handle(new Request('http://localhost/'))).status
  }
  const [busy, other] = [serve('5s'), serve('3s')]
  const keepCalling = async () => {
    while (elapsed() < 5000 && !statuses.has(429)) statuses.add(await busy())
  }
  for (let i = 0; i < 5; i++) setTimeout(keepCalling, 70 * i)
  await pass(1000)
  const status = other()
  await pass(5000)
  expect([await status, [...statuses]]).toEqual([200, [200]])
})

test('requests that a remote store refused together ask it again one at a time', async () => {
  const store = watchedStore(() => 2)
  const rule = { algorithm: 'token-bucket', limit: 50, window: '1s', burst: 1, maxWait: '5s' }
  const limiter = rateLimit({ store, ...rule, address: () => '203.0.113.7' })
  const order = []
  for (let i = 0; i < 50; i++)
    limiter.wrap(() => new Response(`${order.push(i)}`))(new Request('http://localhost/'))
  await pass(10)
  const before = store.decisions
  await pass(2000)
  expect(order).toEqual([...Array(50).keys()])
  expect(store.decisions - before).toBeLessThanOrEqual(2 * 50)
})
