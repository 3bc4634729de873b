import { expect, test } from 'vitest'
import { rateHeaders, remainingIn, times } from '../serve.ts'

const everyOf = (...patterns) => ({ routes: Object.fromEntries(patterns.map((pattern) => [pattern, true])) })

export function routeCases({ start, has }) {
  test('a route has its price, and an exempt one none', async () => {
    const routes = {
      'GET /a': 5,
      '/b': async ({ headers }) => Number(headers.n),
      'POST /c': { cost: 9 },
      '/health': false,
    }
    const app = await start({ cost: 2, routes }, everyOf('GET /a', 'GET /b', 'GET /c', 'GET /health'))
    await app.get('/a').expect('RateLimit-Remaining', '95')
    await app.get('/b', { n: 7 }).expect('RateLimit-Remaining', '88')
    await app.get('/c').expect('RateLimit-Remaining', '86')
    const health = await app.get('/health').expect(200)
    expect([rateHeaders(health), health.body.allowed]).toEqual([{}, true])
    await app.get('/c').expect('RateLimit-Remaining', '84')
  })

  test.each([
    'GET /api/export',
    'GET /API/EXPORT',
    'GET /api/export/',
    'GET /api/export?x=1',
    'HEAD /api/export',
    'GET /api/export#x',
    'GET /api\\export#',
    'GET /api//export',
    'GET /api/%65xport',
    'GET /api/export;x',
    'GET http://localhost/api/export',
  ])('%s pays the price wherever it reaches the handler', async (line) => {
    const app = await start({ routes: { 'GET /api/export': 20 } }, everyOf('GET /api/export', 'GET /'))
    await app.raw(line)
    const reached = app.handled.length > 0
    const paid = 99 - remainingIn(await app.raw('GET /'))
    expect(reached ? [20] : [0, 1, 20]).toContain(paid)
    if (/^(GET|HEAD) \/api\/export(\?|$)/.test(line)) expect(reached).toBe(true)
  })

  test('a loose spelling is never exempted or discounted', async () => {
    const routes = { '/api/*': 5, '/api/health': false, '/api/cheap': 1 }
    const app = await start({ routes }, everyOf('GET /api/:name'))
    await app.get('/api/health').expect(200)
    await app.get('/api/cheap').expect('RateLimit-Remaining', '99')
    await app.get('/api/HEALTH').expect('RateLimit-Remaining', '94')
    await app.get('/api/Cheap').expect('RateLimit-Remaining', '89')
  })

  test("a loose spelling is subject to the entry's rules, and replaces none", async () => {
    const app = await start(
      { limit: 5, routes: { '/x/own': { limit: 2, replace: true } } },
      everyOf('GET /x/:name'),
    )
    expect((await app.get('/x/own')).body.rules).toMatchObject([{ name: '/x/own', remaining: 1 }])
    expect((await app.get('/x/OWN')).body.rules).toMatchObject([
      { name: 'default', remaining: 4 },
      { remaining: 0 },
    ])
    await app.get('/x/Own').expect(429)
  })

  test('a loose spelling of a priced route does not escape into a roomier budget', async () => {
    const routes = { '/api/*': { limit: 10_000, replace: true }, 'GET /api/export': 50 }
    const app = await start({ routes }, everyOf('GET /api/:name'))
    expect(await app.statuses(3, '/api/EXPORT')).toEqual([200, 200, 429])
  })

  test("a route's limit is one budget, charged with the app's in one decision", async () => {
    const app = await start(
      { limit: 5, routes: { 'GET /items/:id': { limit: 2 } } },
      everyOf('GET /items/:n', 'GET /'),
    )
    await app.get('/items/1').expect(200).expect('RateLimit-Limit', '2')
    await app.client.head('/items/a%2Fb').expect(200)
    await app.get('/items/3').expect(429)
    await app.get('/').expect('RateLimit-Remaining', '2')
  })

  test('routes of one name share a budget, and inherit the key', async () => {
    const own = { name: 'auth', limit: 2, window: '1m' }
    const app = await start(
      { key: { header: 'x-org' }, window: '1h', routes: { '/a': own, '/b': own } },
      everyOf('GET /a', 'GET /b'),
    )
    await app.get('/a', { 'x-org': 1 }).expect(200).expect('RateLimit-Reset', '60')
    expect(await app.statuses(2, '/b', { 'x-org': 1 })).toEqual([200, 429])
    await app.get('/b', { 'x-org': 2 }).expect(200)
  })

  test.each([
    [{ window: '1h' }, { limit: 2 }, /`routes\['\/a'\]` has no `window`.*`window: '1h'`/],
    [{ window: '1s' }, { rules: [{ limit: 2 }], replace: true }, /rules\[0\]` has no `window`/],
    [{ algorithm: 'calendar', period: 'month' }, { limit: 2 }, /has no `window`.*period: 'month'/],
    [{ shadow: true }, { limit: 2 }, /`mode: 'shadow'`/],
  ])('under %j, the route %j must say what it means', async (top, route, message) => {
    await expect(start({ ...top, routes: { '/a': route } })).rejects.toThrow(message)
  })

  test.each([
    [{ window: '60s' }, { limit: 1 }, [200, 429]],
    [{ window: '1h' }, { limit: 1, algorithm: 'calendar' }, [200, 429]],
    [{ window: '1h', limit: 1 }, { limit: Infinity, replace: true }, [200, 200]],
    [{ rules: [{ limit: 9, window: '1h', shadow: true }] }, { limit: 1 }, [200, 429]],
    [{ shadow: true }, { limit: 1, shadow: false }, [200, 429]],
    [{ shadow: true }, { limit: 1, shadow: true }, [200, 200]],
  ])('under %j, the route %j has one reading', async (top, route, statuses) => {
    expect(await (await start({ ...top, routes: { '/': route } })).statuses(2)).toEqual(statuses)
  })

  test.each([{ limit: () => 1000 }, { limit: 1, count: 'failures' }, { limit: 2, key: () => 'all' }])(
    'a route that shares a name, under a rule %j that is neither looser nor stricter, is a mistake',
    async (other) => {
      const routes = { '/a': { name: 'writes', limit: 2 }, '/b': { name: 'writes', ...other } }
      await expect(start({ routes })).rejects.toThrow(/'\/b'.*shares the budget 'writes' with.*'\/a'/)
    },
  )

  test('a request that could be for either of two leaky buckets gets the slower', async () => {
    const bucket = (limit) => ({ algorithm: 'leaky-bucket', limit, window: '1s', replace: true })
    const routes = { '/x/*': bucket(1000), '/x/slow': bucket(1), '/x/fast': bucket(5000) }
    const app = await start({ routes }, everyOf('GET /x/:name'))
    expect((await app.get('/x/SLOW').expect(200)).body.rules).toMatchObject([{ name: '/x/slow' }])
    expect((await app.get('/x/FAST').expect(200)).body.rules).toMatchObject([{ name: '/x/*' }])
  })

  test('a route may have several rules, apart from those of other routes', async () => {
    const own = {
      rules: [
        { name: 'burst', limit: 1 },
        { name: 'bytes', limit: 100, cost: 30 },
      ],
    }
    const app = await start({ routes: { '/a': own, '/b': own } }, everyOf('GET /a', 'GET /b'))
    expect(await app.statuses(2, '/a')).toEqual([200, 429])
    expect((await app.get('/b')).body.rules.map((rule) => rule.remaining)).toEqual([98, 0, 70])
  })

  test('a cost named on the route is the total, and a refusal returns all of it', async () => {
    const app = await start(
      { algorithm: 'token-bucket', limit: 30 },
      { routes: { 'GET /': true, 'GET /report': { cost: 20 } } },
    )
    await app.get('/report').expect(200).expect('RateLimit-Remaining', '10')
    await app.get('/report').expect(429).expect('RateLimit-Remaining', '10').expect('Retry-After', '20')
    expect(await app.statuses(11)).toEqual([...times(10, 200), 429])
  })

  test('a cost named on the route wins over the table, but not over skip', async () => {
    const options = { routes: { '/a': 50, '/b': false }, skip: ({ headers }) => headers.staff === 'yes' }
    const app = await start(options, { routes: { 'GET /a': { cost: 3 }, 'GET /b': { cost: 4 } } })
    await app.get('/a').expect('RateLimit-Remaining', '97')
    expect(rateHeaders(await app.get('/b', { staff: 'yes' }))).toEqual({})
    await app.get('/b').expect('RateLimit-Remaining', '93')
  })

  test.runIf(has('404'))('a flood of 404s is limited', async () => {
    const app = await start({ limit: 3 })
    const statuses = []
    for (let i = 0; i < 5; i++) statuses.push((await app.get(`/missing/${i}`)).status)
    expect(statuses).toEqual([404, 404, 404, 429, 429])
  })
}
