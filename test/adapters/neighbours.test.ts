// The limiter beside the middleware and wrappers that apps already have.
import { once } from 'node:events'
import { createServer } from 'node:http'
import serverlessExpress from '@codegenie/serverless-express'
import websocket from '@fastify/websocket'
import cors from 'cors'
import express from 'express'
import Fastify from 'fastify'
import { Hono } from 'hono'
import Koa from 'koa'
import mount from 'koa-mount'
import methodOverride from 'method-override'
import supertest from 'supertest'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { memoryStore } from 'weirkit'
import { rateLimit } from 'weirkit/express'
import { rateLimit as fastifyLimit } from 'weirkit/fastify'
import { rateLimit as fetchLimit } from 'weirkit/fetch'
import { rateLimit as honoLimit } from 'weirkit/hono'
import { rateLimit as koaLimit } from 'weirkit/koa'
import { WebSocket } from 'ws'

const clock = () => 0
const ok = (_request, response) => response.end('ok')

async function statuses(count, send) {
  const seen = []
  for (let i = 0; i < count; i++) seen.push((await send()).status)
  return seen
}

describe('koa-mount', () => {
  function mounted(routes, ...prefixes) {
    const inner = new Koa().use(koaLimit({ clock, limit: 10, routes })).use((ctx) => {
      ctx.body = 'ok'
    })
    return supertest(
      prefixes.reduceRight((app, prefix) => new Koa().use(mount(prefix, app)), inner).callback(),
    )
  }

  test.each([
    [{ 'POST /api/send': { limit: 2 } }, ['/api']],
    [{ 'POST /send': { limit: 2 } }, ['/api']],
    [{ 'POST /api/send': { limit: 2 }, '/*': false }, ['/api']],
    [{ 'POST /send': { limit: 2 }, '/*': false }, ['/api']],
    [{ 'POST /v1/api/send': { limit: 2 } }, ['/v1', '/api']],
  ])('%j applies under %j', async (routes, prefixes) => {
    const client = mounted(routes, ...prefixes)
    expect(await statuses(3, () => client.post(`${prefixes.join('')}/send?a=1`))).toEqual([200, 200, 429])
  })

  test.each(['/en/api/send', '/send'])('a rewrite of %s before the mount loses no limit', async (path) => {
    const rewrite = (ctx, next) => {
      ctx.path = '/api/send'
      return next()
    }
    const app = new Koa().use(rewrite).use(mount('/api', koaLimit({ routes: { '/api/send': { limit: 0 } } })))
    await supertest(app.callback()).post(path).expect(429)
  })

  test('a full path stays exempt beside a catch-all', async () => {
    const client = mounted({ '/api/health': false, '/*': 11 }, '/api')
    await client.get('/api/health').expect(200)
    await client.get('/api/other').expect(429)
  })
})

describe('Express', () => {
  test('method-override after the limiter dodges no limit', async () => {
    const limiter = rateLimit({ clock, routes: { 'DELETE /notes/:id': { limit: 2 } } })
    const client = supertest(express().use(limiter, methodOverride()).delete('/notes/:id', ok))
    const send = () => client.post('/notes/1').set('X-HTTP-Method-Override', 'DELETE')
    expect(await statuses(3, send)).toEqual([200, 200, 429])
  })

  test('a refusal replaces an earlier Cache-Control, and `respond` may set its own', async () => {
    const cacheable = (_request, response, next) =>
      response.set('Cache-Control', 'public, max-age=300') && next()
    const respond = (_decision, _request, response) => response.set('Cache-Control', 'max-age=1').end()
    await supertest(express().use(cacheable, rateLimit({ limit: 0 })))
      .get('/')
      .expect('Cache-Control', 'no-store')
    await supertest(express().use(rateLimit({ limit: 0, respond })))
      .get('/')
      .expect('Cache-Control', 'max-age=1')
  })

  test('a request that `respond` lets through keeps its Cache-Control', async () => {
    const cacheable = (_request, response, next) => response.set('Cache-Control', 'max-age=300') && next()
    const limiter = rateLimit({ limit: 0, respond: (_decision, _request, _response, next) => next() })
    await supertest(express().use(cacheable, limiter, ok))
      .get('/')
      .expect(200)
      .expect('Cache-Control', 'max-age=300')
  })

  test('under a leaky bucket, a raised cost keeps the pace of other processes', async () => {
    const delays = []
    const store = memoryStore()
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => vi.useRealTimers())
    for (let i = 0; i < 2; i++) {
      const limiter = rateLimit({
        store,
        name: 'api',
        algorithm: 'leaky-bucket',
        limit: 100,
        window: '1s',
        clock: () => i * 100,
      })
      const pending = supertest(
        express().use(limiter, limiter.cost(50), (request, response) => response.json(request.rateLimit)),
      )
        .get('/')
        .then(({ body }) => delays.push(body.delayMs))
      while (delays.length === i) {
        await new Promise(setImmediate)
        await vi.advanceTimersByTimeAsync(100)
      }
      await pending
    }
    expect(delays).toEqual([0, 400])
  })

  test('behind CORS, preflights are free and a refusal can be read', async () => {
    const app = express().use(cors({ exposedHeaders: ['Retry-After'] }), rateLimit({ limit: 1, clock }), ok)
    await supertest(app).options('/').expect(204)
    await supertest(app).get('/').expect(200)
    await supertest(app).get('/').expect(429).expect('Access-Control-Expose-Headers', 'Retry-After')
  })

  test.each([{ count: 'failures' }, { algorithm: 'concurrency' }])(
    '%j settles under serverless-express',
    async (rule) => {
      const handler = serverlessExpress({
        app: express().use(rateLimit({ limit: 2, key: 'ip', ...rule }), ok),
      })
      const requestContext = { http: { method: 'GET', path: '/', sourceIp: '192.0.2.1' } }
      const send = () =>
        handler({ version: '2.0', rawPath: '/', rawQueryString: '', headers: {}, requestContext }, {})
      for (let i = 0; i < 4; i++) expect((await send()).statusCode).toBe(200)
    },
  )

  test('closing a limiter that charges by size stops the metering of other servers', async () => {
    const limiter = rateLimit({ cost: { bytes: 10 } })
    const server = createServer((request, response) => response.end(`${Object.hasOwn(request, 'push')}`))
    const isMetered = async () => (await supertest(server).post('/').set('Transfer-Encoding', 'chunked')).text
    expect(await isMetered()).toBe('true')
    await limiter.close()
    expect(await isMetered()).toBe('false')
  })

  test('`rateLimit` itself as middleware says to call it', async () => {
    await supertest(express().use(rateLimit))
      .get('/')
      .expect(500, /app.use\(rateLimit\(\)\)/)
  })
})

test('in Hono, a refusal replaces an earlier Cache-Control', async () => {
  const app = new Hono()
    .use((c, next) => c.header('Cache-Control', 'public, max-age=300') ?? next())
    .use(honoLimit({ limit: 0, onWarning() {} }))
  expect((await app.request('/')).headers.get('cache-control')).toBe('no-store')
})

test('a `trustProxy` that is higher than the header is long is warned of', async () => {
  const onWarning = vi.fn()
  const request = new Request('http://localhost/', { headers: { 'x-forwarded-for': '192.0.2.1' } })
  await fetchLimit({ trustProxy: 2, onWarning }).check(request)
  expect(onWarning.mock.calls.map(([{ code }]) => code)).toContain('WEIRKIT_UNTRUSTED_PROXY')
})

test('`check` refuses a cost that it would ignore', async () => {
  await expect(fetchLimit().check(new Request('http://localhost/'), 20)).rejects.toThrow('no cost')
})

describe('Fastify', () => {
  async function clientOf(app) {
    onTestFinished(() => app.close())
    return supertest(await app.listen({ port: 0, host: '127.0.0.1' }))
  }

  test('refused upgrades leave no socket open, and admitted ones work', async () => {
    const app = Fastify()
    await app.register(fastifyLimit, { limit: 1, clock })
    await app.register(websocket)
    app.get('/', { websocket: true }, (socket) => socket.close(1000))
    const closed = []
    app.server.on('connection', (socket) => closed.push(once(socket, 'close')))
    const url = (await app.listen({ port: 0, host: '127.0.0.1' })).replace('http', 'ws')
    expect((await once(new WebSocket(url), 'close'))[0]).toBe(1000)
    for (let i = 0; i < 10; i++) {
      const [, response] = await once(new WebSocket(url), 'unexpected-response')
      expect(response.statusCode).toBe(429)
    }
    await Promise.all(closed)
    await app.close()
  })

  test.each(['before', 'after'])(
    "hook: 'handler' follows all authentication, of routes declared %s it loads",
    async (when) => {
      const app = Fastify().decorateRequest('user', '')
      const loading = app.register(fastifyLimit, {
        hook: 'handler',
        limit: 1,
        clock,
        key: (request) => request.user,
      })
      if (when === 'after') await loading
      app.addHook('preHandler', async (request) => {
        request.user += request.query.org ?? ''
      })
      const authenticate = async (request) => {
        request.user += request.query.user
      }
      app.get('/', { preHandler: authenticate }, async (request) => request.user)
      const client = await clientOf(app)
      await client.get('/?org=a&user=1').expect(200, 'a1')
      await client.get('/?org=a&user=2').expect(200)
      await client.get('/?org=b&user=1').expect(200)
      await client.get('/?org=a&user=1').expect(429)
      await client.get('/missing?org=c').expect(404)
      await client.get('/missing?org=c').expect(429)
    },
  )

  test('asking for another method puts no decision off', async () => {
    const routes = { 'POST /login': { limit: 1, hook: 'onRequest' } }
    const app = Fastify().register(fastifyLimit, { hook: 'preHandler', routes, clock })
    app.post('/login', { preValidation: async (_request, reply) => reply.code(401).send() }, async () => 'ok')
    const client = await clientOf(app)
    expect(await statuses(2, () => client.post('/login?_method=PUT'))).toEqual([401, 429])
  })

  test('calling the plugin says to register it', async () => {
    await expect(fastifyLimit({ limit: 1 })).rejects.toThrow('app.register(rateLimit, options)')
  })

  test('options that are a promise are a mistake', async () => {
    await expect(
      Fastify()
        .register(fastifyLimit, async () => ({ limit: 1 }))
        .ready(),
    ).rejects.toThrow('`await`')
  })

  test('a denied address is refused before a later hook', async () => {
    const app = Fastify().register(fastifyLimit, { hook: 'handler', deny: ['127.0.0.1'] })
    app.get('/', { preHandler: async (_request, reply) => reply.code(401).send() }, async () => 'ok')
    await (await clientOf(app)).get('/').expect(403)
  })
})
