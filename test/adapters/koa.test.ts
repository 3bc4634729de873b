import Router from '@koa/router'
import Koa3 from 'koa'
import mount from 'koa-mount'
import Koa2 from 'koa2'
import supertest from 'supertest'
import { describe, test } from 'vitest'
import { rateLimit } from 'weirkit/koa'
import { inFull } from '../matrix.ts'
import { adapterSuite } from './adapter-suite.ts'
import { koaDriver } from './drivers/koa.ts'

function ok(ctx) {
  ctx.body = 'ok'
}

describe.each([...inFull(['Koa 2', Koa2]), ['Koa 3', Koa3]])('%s', (_title, Koa) => {
  adapterSuite('the adapter suite', koaDriver(Koa))

  function clientOf(...middleware) {
    const app = Object.assign(new Koa(), { silent: true })
    for (const each of middleware) app.use(each)
    return supertest(app.callback())
  }

  test("respond: 'error' keeps its headers through Koa's own handler", async () => {
    const client = clientOf(
      rateLimit({ algorithm: 'sliding-log', limit: 1, respond: 'error', clock: () => 0 }),
      ok,
    )
    await client.get('/').expect(200)
    await client.get('/').expect('Retry-After', '60').expect(429, 'Rate limit exceeded. Try again in 60s.')
  })

  test("the headers join an error's own, and survive a thrown string", async () => {
    const client = clientOf(rateLimit(), (ctx) => {
      if (ctx.path === '/string') throw 'oops'
      ctx.throw(401, 'no', { headers: { 'WWW-Authenticate': 'Basic' } })
    })
    await client.get('/').expect(401).expect('WWW-Authenticate', 'Basic').expect('RateLimit-Remaining', '99')
    await client.get('/string').expect(500).expect('RateLimit-Remaining', '98')
  })

  const routed = (limiter, prefix) => new Router({ prefix }).use(limiter).get('/:page', ok)

  describe.each([
    ['koa-mount', (limiter) => [mount('/api/v1', [limiter, ok])]],
    ['two mounts', (limiter) => [mount('/api', mount('/v1', [limiter, ok]))]],
    ["a router's prefix", (limiter) => [routed(limiter, '/api/v1').routes()]],
    ['a prefix with a parameter', (limiter) => [routed(limiter, '/:tenant/v1').routes()]],
    ['router.use', (limiter) => [new Router().use('/api/v1', limiter).get('/api/v1/:page', ok).routes()]],
    ['nested routers', (limiter) => [new Router().use('/api', routed(limiter, '/v1').routes()).routes()]],
    ['a mounted router', (limiter) => [mount('/api', routed(limiter, '/v1').routes())]],
    ['one route', (limiter) => [new Router({ prefix: '/api/v1' }).get('/:page', limiter, ok).routes()]],
  ])('under %s', (_where, layout) => {
    const clientUnder = (routes) => clientOf(...layout(rateLimit({ clock: () => 0, routes })))

    test.each(['/login', '/v1/login', '/api/v1/login'])('%s applies', async (pattern) => {
      const client = clientUnder({ [pattern]: { limit: 2 }, '/': 50 })
      for (const status of [200, 200, 429]) await client.get('/api/v1/login').expect(status)
      await client.get('/api/v1/other').expect('RateLimit-Remaining', '97')
    })

    test('only a full path exempts', async () => {
      const client = clientUnder({ '/api/v1/full': false, '/short': false, '/*': 5 })
      await client.get('/api/v1/full').expect(200)
      await client.get('/api/v1/short').expect('RateLimit-Remaining', '95')
    })
  })

  test('after a mount that let the request go on, the path is the full one', async () => {
    const limiter = rateLimit({ limit: 0, routes: { '/api/health': false } })
    await clientOf(
      mount('/api', (_ctx, next) => next()),
      limiter,
      ok,
    )
      .get('/api/health')
      .expect(200)
  })

  test('limiter.cost works alone', async () => {
    await clientOf(rateLimit().cost(20), ok).get('/').expect('RateLimit-Remaining', '80')
  })

  test('a respond function may let the request through', async () => {
    await clientOf(rateLimit({ limit: 0, respond: (_decision, _ctx, next) => next() }), ok)
      .get('/')
      .expect(200)
  })
})
