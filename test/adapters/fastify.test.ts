import Fastify from 'fastify'
import supertest from 'supertest'
import { expect, onTestFinished, test, vi } from 'vitest'
import { rateLimit } from 'weirkit/fastify'
import { adapterSuite } from './adapter-suite.ts'
import { fastifyDriver } from './drivers/fastify.ts'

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
