import { expect, test, vi } from 'vitest'
import { watchedStore } from '../../waiting/rig.ts'
import { times } from '../serve.ts'

// The limiter's clock stands still until a test moves it, so a held request stays held for as long as the
// test needs, and asks again on a real timer.
const ONE_IN_20_MS = { algorithm: 'token-bucket', limit: 5, window: '100ms', burst: 1, maxWait: '20s' }

function headerOf(request, name) {
  const { headers } = request.req?.raw ?? request
  return headers.get?.(name) ?? headers[name]
}

/** Sends requests at once. `statuses` fills as they are answered. */
function burst(app, count, path = '/', headers = () => ({})) {
  const statuses = []
  const all = Array.from({ length: count }, async (_, index) => {
    const { status } = await app.get(path, headers(index))
    statuses.push(status)
  })
  // Some are still held when their test ends.
  Promise.allSettled(all)
  return {
    statuses,
    answered: (count) => vi.waitUntil(() => statuses.length >= count, { timeout: 15_000, interval: 5 }),
  }
}

export function holdingCases({ start }) {
  test.each([
    ['a local store', () => undefined],
    ['a remote store', () => watchedStore(() => 2)],
  ])('on %s, a key has no more held than its limit, and each goes on when it fits', async (_, store) => {
    const heard = []
    const app = await start({
      ...ONE_IN_20_MS,
      store: store(),
      onDecision: ({ allowed }) => heard.push(allowed),
    })
    const { statuses, answered } = burst(app, 9)
    await answered(4)
    expect(statuses.toSorted()).toEqual([200, 429, 429, 429])
    for (let held = 1; held <= 5; held++) {
      app.wait(20)
      await answered(4 + held)
      expect(app.handled).toHaveLength(1 + held)
    }
    expect(statuses.slice(4)).toEqual(times(5, 200))
    expect(heard.toSorted()).toEqual([...times(3, false), ...times(6, true)])
  })

  test('a request that would not fit within `maxWait`, behind those ahead, gets its 429 at once', async () => {
    const app = await start({ algorithm: 'sliding-log', limit: 3, window: '100s', maxWait: '50s' })
    for (let i = 0; i < 3; i++) {
      await app.get()
      app.wait(30_000)
    }
    // The three charges end in 10, 40 and 70 s.
    const { statuses, answered } = burst(app, 3)
    await answered(1)
    const late = await app.get()
    expect([statuses, late.status, late.headers['retry-after']]).toEqual([[429], 429, '70'])
  })

  test('a client that leaves is dropped, uncharged, and its place is free', async () => {
    const heard = []
    const app = await start({
      ...ONE_IN_20_MS,
      limit: 1,
      window: '20ms',
      onDecision: ({ allowed }) => heard.push(allowed),
    })
    await app.get()
    const sockets = await Promise.all([app.open(), app.open()])
    for (const socket of sockets) socket.write('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n')
    // One is refused, so the other is held.
    await vi.waitUntil(() => heard.length === 2, 15_000)
    for (const socket of sockets) socket.destroy()
    await vi.waitUntil(() => heard.length === 3, 15_000)
    const { statuses, answered } = burst(app, 2)
    await answered(1)
    app.wait(20)
    await answered(2)
    expect([statuses, app.handled.length]).toEqual([[429, 200], 2])
  })

  test('a slot goes to a held request when a response ends, and one that gets none in time is refused', async () => {
    const finishers = []
    const slow = () => new Promise((resolve) => finishers.push(() => resolve({ status: 200, body: {} })))
    const app = await start(
      { algorithm: 'concurrency', limit: 1, maxWait: '20s', routes: { '/brief': { maxWait: 30 } } },
      { routes: { 'GET /': slow, 'GET /brief': true } },
    )
    const first = burst(app, 1)
    await vi.waitUntil(() => finishers.length === 1, 15_000)
    expect((await app.get('/brief')).status).toBe(429)
    const next = burst(app, 2)
    await next.answered(1)
    finishers[0]()
    await vi.waitUntil(() => finishers.length === 2, 15_000)
    finishers[1]()
    await Promise.all([first.answered(1), next.answered(2)])
    expect([first.statuses, next.statuses]).toEqual([[200], [429, 200]])
  })

  test('`maxWait` stands on a route', async () => {
    const app = await start(
      { ...ONE_IN_20_MS, limit: 1, window: '20ms', maxWait: 0, routes: { '/patient': { maxWait: '20s' } } },
      { routes: { 'GET /': true, 'GET /patient': true } },
    )
    expect(await app.statuses(2)).toEqual([200, 429])
    const { statuses, answered } = burst(app, 2, '/patient')
    await answered(1)
    app.wait(20)
    await answered(2)
    expect(statuses).toEqual([429, 200])
  })

  test('a refusal by a ban, by a rule that has `ban` or by an address ceiling is never held', async () => {
    const ladder = await start({ ...ONE_IN_20_MS, key: 'ip', ban: ['100ms'] })
    expect(await ladder.statuses(3)).toEqual([200, 429, 429])
    const app = await start({ ...ONE_IN_20_MS, key: { header: 'id', addressCeiling: 2 } })
    await app.limiter.ban({ id: 'banned' }, 100)
    expect(await app.statuses(4, '/', (i) => ({ id: ['banned', 'a', 'b', 'c'][i] }))).toEqual([
      429, 200, 200, 429,
    ])
  })

  test('nor is it held behind the requests of others', async () => {
    let arrivals = 0
    const { maxWait, ...rule } = ONE_IN_20_MS
    const app = await start({
      maxWait,
      rules: [
        { name: 'shared', ...rule, limit: 2, window: '40ms', key: () => ++arrivals && 'all' },
        { name: 'own', limit: 1, ban: ['1h'], key: { header: 'id', addressCeiling: false } },
      ],
    })
    await app.get('/', { id: 'spent' })
    const other = burst(app, 1, '/', () => ({ id: 'other' }))
    await vi.waitUntil(() => arrivals === 2, 15_000)
    expect((await app.get('/', { id: 'spent' })).headers['retry-after']).toBe('3600')
    expect(other.statuses).toEqual([])
  })

  test("a flood from one address under forged ids can't fill the queue against other clients", async () => {
    const app = await start({
      ...ONE_IN_20_MS,
      limit: 1,
      window: '20ms',
      maxWaiting: 20,
      key: { header: 'id', addressCeiling: false },
      address: (request) => headerOf(request, 'from'),
    })
    const flood = burst(app, 60, '/', (i) => ({ id: `forged ${i % 30}`, from: '203.0.113.1' }))
    await flood.answered(58)
    expect(flood.statuses.toSorted()).toEqual([...times(30, 200), ...times(28, 429)])

    const honest = burst(app, 3, '/', () => ({ id: 'honest', from: '203.0.113.2' }))
    await honest.answered(2)
    app.wait(20)
    await Promise.all([honest.answered(3), flood.answered(60)])
    expect(honest.statuses.toSorted()).toEqual([200, 200, 429])
  })

  test('nor can it take every place under a rule that all clients share', async () => {
    const app = await start({
      maxWait: '20s',
      address: (request) => headerOf(request, 'from'),
      rules: [
        { name: 'user', key: { header: 'id', addressCeiling: false } },
        { name: 'all', key: () => 'all', algorithm: 'token-bucket', limit: 4, window: '80ms', burst: 1 },
      ],
    })
    const flood = burst(app, 10, '/', (i) => ({ id: `forged ${i}`, from: '203.0.113.1' }))
    await flood.answered(8)
    expect(flood.statuses.toSorted()).toEqual([200, ...times(7, 429)])

    const honest = burst(app, 3, '/', () => ({ id: 'honest', from: '203.0.113.2' }))
    await honest.answered(1)
    await vi.waitUntil(() => app.wait(20) ?? honest.statuses.length === 3, 15_000)
    expect(honest.statuses.toSorted()).toEqual([200, 200, 429])
  })

  test('a request that is given a new cost waits for it, and pays it once', async () => {
    const cost = vi.fn(() => 3)
    const app = await start(
      { ...ONE_IN_20_MS, burst: 3 },
      { routes: { 'GET /': true, 'GET /dear': { cost } } },
    )
    await app.get()
    const dear = app.get('/dear').then(({ body }) => body)
    await vi.waitUntil(() => cost.mock.calls.length > 0, 15_000)
    expect(app.handled).toEqual(['GET /'])
    app.wait(20)
    expect(await dear).toMatchObject({ allowed: true, remaining: 0 })
    expect(cost).toHaveBeenCalledOnce()
  })

  test('`close` answers the requests that are held', async () => {
    const app = await start({ ...ONE_IN_20_MS, limit: 1, window: '20ms' })
    const { statuses, answered } = burst(app, 3)
    await answered(2)
    await app.limiter.close()
    await answered(3)
    expect(statuses.toSorted()).toEqual([200, 429, 429])
  })

  test('nothing is held in shadow mode, and `maxWait` must be finite', async () => {
    const app = await start({ ...ONE_IN_20_MS, mode: 'shadow' })
    expect(await app.statuses(3)).toEqual(times(3, 200))
    await expect(start({ maxWait: Infinity })).rejects.toThrow('`maxWait` must be a duration')
  })
}
