import peerRateLimit from '@fastify/rate-limit'
import Fastify from 'fastify'
import supertest from 'supertest'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { rateLimit } from 'weirkit/fastify'
import { adapterSuite } from './adapter-suite.ts'
import { fastifyDriver } from './drivers/fastify.ts'
import { times } from './serve.ts'

// test/packaging/versions.full.test.ts runs this file on Fastify 4 too.
const { version } = Fastify()

adapterSuite(`Fastify ${version}`, fastifyDriver)

const decision = async (request) => request.rateLimit
const limited = (rateLimit) => ({ config: { rateLimit } })

async function clientOf(app) {
  onTestFinished(() => app.close())
  return supertest(await app.listen({ port: 0, host: '127.0.0.1' }))
}

test('a route declared before the plugin has its limit, shared with its HEAD twin', async () => {
  const app = Fastify().get('/items/:id', limited({ limit: 2 }), decision)
  const client = await clientOf(app.register(rateLimit))
  await client.head('/items/1').expect(200)
  expect((await client.get('/items/2')).body).toMatchObject({ rule: 'GET /items/:id', remaining: 0 })
  await client.head('/items/3').expect(429)
})

test('one config on two routes is two budgets, and a route of several methods or spellings is one', async () => {
  const app = Fastify()
  await app.register(rateLimit)
  const config = limited({ limit: 1 })
  app.get('/a', config, decision).post('/a', config, decision)
  app.route({ method: ['GET', 'POST'], url: '/b', ...config, handler: decision })
  app.register(async (scope) => scope.get('/', config, decision), { prefix: '/c' })
  const client = await clientOf(app)
  const statuses = []
  for (const line of ['get /a', 'post /a', 'post /b', 'get /b', 'head /b', 'get /c', 'get /c/']) {
    const [method, path] = line.split(' ')
    statuses.push((await client[method](path)).status)
  }
  // The first Fastify 4 gives a route of several methods no HEAD twin.
  expect(statuses).toEqual([200, 200, 200, 429, version === '4.0.0' ? 404 : 429, 200, 429])
})

test('config.rateLimit takes every form of a route', async () => {
  const app = Fastify()
  await app.register(rateLimit, { routes: { '/free': 50 } })
  app
    .get('/free', limited(false), decision)
    .get('/five', limited(5), decision)
    .get(
      '/asked',
      limited(() => 7),
      decision,
    )
  const client = await clientOf(app)
  await client.get('/free').expect(200)
  await client.get('/five').expect('RateLimit-Remaining', '95')
  await client.get('/asked').expect('RateLimit-Remaining', '88')
})

test('a mistake in a route config throws when the route is declared', async () => {
  const app = Fastify()
  await app.register(rateLimit)
  expect(() => app.get('/a', limited({ max: 5 }), decision)).toThrow(
    /GET \/a: config.rateLimit.max.*Write `limit`/,
  )
})

test('a route may wait for a later hook, to see the body', async () => {
  const app = Fastify()
  await app.register(rateLimit, { routes: { '/table': { hook: 'preHandler', cost: ({ body }) => body.n } } })
  app
    .post('/config', limited({ hook: 'preValidation', cost: ({ body }) => body.n }), decision)
    .post('/table', decision)
  const client = await clientOf(app)
  await client.post('/config').send({ n: 10 }).expect('RateLimit-Remaining', '90')
  await client.post('/table').send({ n: 20 }).expect('RateLimit-Remaining', '70')
})

test("the table follows the router's own leniency, and its kinds of parameter", async () => {
  const routerOptions = { caseSensitive: false, ignoreTrailingSlash: true, useSemicolonDelimiter: true }
  const app = Fastify(version.startsWith('4.') ? routerOptions : { routerOptions })
  await app.register(rateLimit, { routes: { '/export': 10, '/n/7': 20, '/e/:x': 5, '/files/big/*': 30 } })
  for (const url of ['/export', '/n/:id(^\\d+)', '/e/:name', '/files/*']) app.get(url, decision)
  const client = await clientOf(app)
  await client.get('/EXPORT;x').expect(200).expect('RateLimit-Remaining', '90')
  await client.get('/n/7').expect('RateLimit-Remaining', '70')
  await client.get('/n/8').expect('RateLimit-Remaining', '69')
  await client.get('/e/a%2Fb').expect('RateLimit-Remaining', '64')
  await client.get('/files/big/a/b').expect('RateLimit-Remaining', '34')
})

test('registered in a scope, it limits that scope alone', async () => {
  const app = Fastify().get('/open', async () => 'ok')
  app.register(async (scope) => {
    await scope.register(rateLimit, { limit: 0 })
    scope.get('/closed', decision)
  })
  const client = await clientOf(app)
  await client.get('/open').expect(200)
  await client.get('/closed').expect(429)
})

test("an entry written from the scope's prefix tightens, and exempts nothing", async () => {
  async function scope(app) {
    await app.register(rateLimit, { clock: () => 0, routes: { '/login': { limit: 2 }, '/health': false } })
    app.get('/login', decision).get('/health', decision)
  }
  const client = await clientOf(Fastify().register(scope, { prefix: '/:tenant' }))
  for (const status of [200, 200, 429]) await client.get('/api/login').expect(status)
  await client.get('/api/health').expect('RateLimit-Remaining', '97')
})

test('a respond function may send the reply itself', async () => {
  const respond = async (_decision, _request, reply) => reply.code(418).send('later')
  const client = await clientOf(Fastify().register(rateLimit, { limit: 0, respond }).get('/', decision))
  await client.get('/').expect(418, 'later')
})

test('routes that differ only by a constraint have a budget each', async () => {
  const app = Fastify()
  await app.register(rateLimit)
  for (const version of ['1.0.0', '2.0.0'])
    app.get('/', { constraints: { version }, ...limited({ limit: 1 }) }, decision)
  const client = await clientOf(app)
  const status = async (version) => (await client.get('/').set('Accept-Version', version)).status
  expect([await status('1.0.0'), await status('2.0.0'), await status('2.0.0')]).toEqual([200, 200, 429])
})

test("a route's config is for the innermost limiter, and lifts no outer limit", async () => {
  const app = Fastify()
  await app.register(rateLimit, { limit: 2 })
  app.register(async (scope) => {
    await scope.register(rateLimit, { limit: 1 })
    scope.get('/', limited({ limit: 1000, replace: true }), decision)
  })
  const client = await clientOf(app)
  for (const status of [200, 200, 429]) await client.get('/').expect(status)
})

test('a respond function that throws gives a 500', async () => {
  const app = Fastify().register(rateLimit, { limit: 0, respond: () => JSON.parse('') })
  await (await clientOf(app.get('/', decision))).get('/').expect(500)
})

// Earlier releases have no `preClose` hook.
test.skipIf(/^4\.(\d|1[0-5])\./.test(version))(
  'closing the app refuses held requests, and still decides those in flight',
  async () => {
    const app = Fastify()
    const rule = { algorithm: 'sliding-log', limit: 2, window: '1h', maxWait: '2h', hook: 'preHandler' }
    let arrived = 0
    let goOn: () => void
    const gate = new Promise<void>((resolve) => {
      goOn = resolve
    })
    app.addHook('preValidation', async (request) => {
      arrived++
      if (request.url === '/slow') await gate
    })
    await app.register(rateLimit, { ...rule, key: (request) => request.headers.user })
    const url = await app.get('/*', decision).listen({ port: 0, host: '127.0.0.1' })
    const get = (path, user) =>
      supertest(url)
        .get(path)
        .set({ user })
        .then(({ status }) => status)
    expect([await get('/', 'spent'), await get('/', 'spent')]).toEqual([200, 200])
    const [held, ...inFlight] = [get('/', 'spent'), get('/slow', 'spent'), get('/slow', 'new')]
    await vi.waitUntil(() => arrived === 5)
    const closed = app.close()
    expect(await held).toBe(429)
    goOn()
    expect(await Promise.all(inFlight)).toEqual([429, 200])
    await closed
  },
)

describe('with a late hook', () => {
  /** An app that signs in whoever has a `user` header, once `gate` has resolved. */
  async function signingIn(options, gate = async () => {}) {
    const app = Fastify()
    const key = (request) => request.headers.user
    await app.register(rateLimit, { hook: 'handler', limit: 5, key, clock: () => 0, ...options })
    app.addHook('preHandler', async (request, reply) => {
      await gate()
      if (!request.headers.user) return reply.code(401).send()
    })
    const client = await clientOf(app.post('/', decision))
    const send = (headers = {}, body = '{}') => client.post('/').type('json').set(headers).send(body)
    return { app, send }
  }

  async function statuses(count, send) {
    const seen = []
    for (let i = 0; i < count; i++) seen.push((await send(i)).status)
    return seen
  }

  test.each([
    ['bad tokens', '{}', 401],
    ['bad JSON', '{', 400],
  ])('an address gets ten budgets of %s a minute', async (_what, body, status) => {
    let now = 0
    const reported = []
    const onDecision = ({ rule }) => reported.push(rule)
    const { app, send } = await signingIn({ window: '1d', clock: () => now, onDecision })
    expect(await statuses(51, () => send({}, body))).toEqual([...times(50, status), 429])
    await send({}, body)
      .expect(429, /Too Many Requests/)
      .expect('Retry-After', '62')
    expect(reported).toEqual(['early-answers', 'early-answers'])
    const elsewhere = await app.inject({ method: 'POST', url: '/', remoteAddress: '192.0.2.1' })
    expect(elsewhere.statusCode).toBe(401)
    now = 120_000
    await send({ user: 'a' }).expect(200).expect('RateLimit-Remaining', '4')
  })

  test('a key that finds no user without one is told to choose one', async () => {
    const warnings = []
    const onWarning = ({ message }) => warnings.push(message)
    const { send } = await signingIn({ hook: undefined, key: (request) => request.body?.email, onWarning })
    await send({ user: 'a' }, '{"email":"a"}').expect(200)
    expect(warnings).toEqual([expect.stringMatching(/body parser.*`hook: 'handler'`/)])
  })

  test('signed-in users spend none of that, whether they pass or are refused', async () => {
    const { send } = await signingIn({ limit: 1 })
    expect(await statuses(24, (i) => send({ user: i % 12 }))).toEqual([...times(12, 200), ...times(12, 429)])
    expect(await statuses(11, () => send())).toEqual([...times(10, 401), 429])
  })

  test.each([
    ['signed-in users all pass', (user) => ({ user }), times(30, 200)],
    ["bad tokens don't outrun the bound", () => ({}), [...times(10, 401), ...times(20, 429)]],
  ])('in a burst from one address, %s', async (_what, headers, expected) => {
    let arrived = 0
    const { app, send } = await signingIn({ limit: 1 }, () => vi.waitUntil(() => arrived === 30, 5000))
    app.server.on('request', () => arrived++)
    const responses = await Promise.all(times(30).map((_, i) => send(headers(i))))
    expect(responses.map(({ status }) => status).sort()).toEqual(expected)
  })

  test.each([{ mode: 'shadow' }, { limit: Infinity }, { exempt: ['127.0.0.1'] }])(
    'under %j there is no bound',
    async (options) => {
      const { send } = await signingIn({ limit: 1, ...options })
      expect(await statuses(11, () => send())).toEqual(times(11, 401))
    },
  )
})

describe('at start-up', () => {
  const inScope = (build) => Fastify().register(async (scope) => void (await build(scope)), { prefix: '/a' })

  test('the plugin in a scope with no routes throws', async () => {
    const app = inScope((scope) => scope.register(rateLimit)).get('/', decision)
    await expect(app.ready()).rejects.toThrow(/scope with no routes.*fastify-plugin/)
  })

  test.each([
    [
      'a route declared before it loads',
      (scope) => void scope.register(rateLimit, { limit: 0 }).get('/b', decision),
    ],
    [
      'an earlier child scope',
      (scope) =>
        scope.register(async (child) => void child.get('/b', decision)).register(rateLimit, { limit: 0 }),
    ],
    ['a 404 handler', (scope) => void scope.register(rateLimit, { limit: 0 }).setNotFoundHandler(decision)],
  ])('a scope with only %s is limited', async (_what, build) => {
    await (await clientOf(inScope(build))).get('/a/b').expect(429)
  })

  test('a scope whose hooks are wrapped, as tracing does, is limited', async () => {
    const app = inScope((scope) => {
      const { addHook } = scope
      scope.addHook = (name, hook) =>
        addHook.call(
          scope,
          name,
          name === 'onRequest' ? (request, reply, done) => hook(request, reply, done) : hook,
        )
      scope.register(rateLimit, { limit: 0 }).get('/b', decision)
    })
    await (await clientOf(app)).get('/a/b').expect(429)
  })

  test('a root with no routes is limited', async () => {
    await (await clientOf(Fastify().register(rateLimit, { limit: 0 }))).get('/').expect(429)
  })

  test('a config in a scope with two limiters throws, even if the second comes after it', async () => {
    const app = Fastify()
    await app.register(rateLimit)
    app.get('/a', limited({ limit: 1 }), decision).register(rateLimit)
    await expect(app.ready()).rejects.toThrow(/\/a has a `config.rateLimit`, but its scope has two limiters/)
  })

  // The first Fastify 4 announces a route only once the plugins before it have loaded.
  test.skipIf(version === '4.0.0')(
    'one that was declared before both loaded fails each request',
    async () => {
      const app = Fastify()
        .register(rateLimit)
        .register(rateLimit)
        .get('/a', limited({ limit: 1 }), decision)
      const client = await clientOf(app.get('/b', decision))
      for (let i = 0; i < 2; i++) await client.get('/a').expect(500, /two limiters/)
      await client.get('/b').expect(200)
    },
  )

  test("a config with no window throws where its own limiter's is not a minute, and only there", async () => {
    const build = (inner) =>
      Fastify()
        .register(rateLimit, { window: '1h' })
        .register(async (scope) => {
          if (inner) scope.register(rateLimit)
          scope.get('/', limited({ limit: 1 }), decision)
        })
    await expect(build(false).ready()).rejects.toThrow(/GET \/: config.rateLimit` has no `window`/)
    await (await clientOf(build(true))).get('/').expect(200).expect('RateLimit-Limit', '1')
  })

  // The installed @fastify/rate-limit is for Fastify 5.
  test.skipIf(version.startsWith('4.'))(
    'beside @fastify/rate-limit, a config in our words throws',
    async () => {
      const app = Fastify()
      await app.register(peerRateLimit)
      await app.register(rateLimit, { limit: 2 })
      expect(() => app.get('/ours', limited({ limit: 1 }), decision)).toThrow(/written for weirkit/)
    },
  )

  test.skipIf(version.startsWith('4.'))(
    'beside @fastify/rate-limit, both limit, and `false` exempts from both',
    async () => {
      const app = Fastify()
      await app.register(peerRateLimit)
      await app.register(rateLimit, { limit: 2, clock: () => 0 })
      app.get('/theirs', limited({ max: 1 }), decision).get('/free', limited(false), decision)
      const client = await clientOf(app.get('/', decision))
      for (const status of [200, 429]) await client.get('/theirs').expect(status)
      await client.get('/').expect(429)
      await client.get('/free').expect(200)
    },
  )
})
