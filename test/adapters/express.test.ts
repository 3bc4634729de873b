import express5 from 'express'
import express4 from 'express4'
import supertest from 'supertest'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { rateLimit } from 'weirkit/express'
import { inFull } from '../matrix.ts'
import { adapterSuite } from './adapter-suite.ts'
import { expressDriver } from './drivers/express.ts'

const ok = (_request, response) => response.end()

describe.each([...inFull(['Express 4', express4]), ['Express 5', express5]])('%s', (_title, express) => {
  adapterSuite('the adapter suite', expressDriver(express))

  test('patterns are from the root, wherever the limiter is mounted', async () => {
    const limiter = rateLimit({ routes: { '/sub/export': 20, '/sub': false } })
    const client = supertest(
      express().use('/sub', express.Router().use(limiter).get('/export', ok).get('/', ok)),
    )
    await client.get('/sub/export').expect(200).expect('RateLimit-Remaining', '80')
    await client.get('/sub//export').expect('RateLimit-Remaining', '60')
    expect((await client.get('/sub?x').expect(200)).headers).not.toHaveProperty('ratelimit-limit')
  })

  test.each([
    ['a mount', (limiter) => express().use('/api/v1', limiter, ok)],
    ['nested routers', (limiter) => express().use('/:a', express.Router().use('/v1', limiter, ok))],
    ['a second mount', (limiter) => express().use(limiter).use('/api/v1', limiter, limiter, ok)],
    ['a sub-app', (limiter) => express().use('/api/v1', express().use(limiter, ok))],
  ])('an entry written from %s tightens, and exempts nothing', async (_where, layout) => {
    const routes = { '/login': { limit: 2 }, '/health': false }
    const client = supertest(layout(rateLimit({ clock: () => 0, routes })))
    for (const status of [200, 200, 429]) await client.get('/api/v1/login').expect(status)
    await client.get('/api/v1/health').expect('RateLimit-Remaining', '97')
  })

  test('limiter.cost works alone, and a limiter met twice charges once', async () => {
    const limiter = rateLimit()
    const client = supertest(
      express().get('/alone', limiter.cost(20), limiter, ok).get('/twice', limiter, limiter, ok),
    )
    await client.get('/alone').expect('RateLimit-Remaining', '80')
    await client.get('/twice').expect('RateLimit-Remaining', '79')
  })

  test('a cost function that throws leaves the first charge standing', async () => {
    const limiter = rateLimit({ limit: 1 })
    const client = supertest(
      express()
        .set('env', 'test')
        .use(limiter)
        .get(
          '/',
          limiter.cost(() => -1),
          ok,
        ),
    )
    await client.get('/').expect(500)
    await client.get('/').expect(429)
  })

  test.each([1, 2])(
    'under a leaky bucket, limiter.cost(%i) starts handlers that many turns apart',
    async (cost) => {
      vi.useFakeTimers({ now: 0, toFake: ['setTimeout', 'clearTimeout', 'Date'] })
      onTestFinished(() => vi.useRealTimers())
      const limiter = rateLimit({ algorithm: 'leaky-bucket', limit: 10, window: '1s' })
      const starts = []
      let arrived = 0
      const app = express().use(
        (_request, _response, next) => void next() || arrived++,
        limiter,
        limiter.cost(cost),
        (_request, response) => response.end(`${starts.push(Date.now())}`),
      )
      const responses = Promise.all(Array.from({ length: 8 }, () => supertest(app).get('/').expect(200)))
      while (arrived < 8) await new Promise(setImmediate)
      await vi.advanceTimersByTimeAsync(2000)
      await responses
      expect(starts).toEqual([0, 1, 2, 3, 4, 5, 6, 7].map((turn) => turn * cost * 100))
    },
  )

  test('a respond function may let the request through', async () => {
    const limiter = rateLimit({ limit: 0, respond: (_decision, _request, _response, next) => next() })
    await supertest(express().use(limiter, ok)).get('/').expect(200)
  })

  test("Fastify's hook option is a mistake here", () => {
    expect(() => rateLimit({ hook: 'preHandler' })).toThrow('Unknown option `hook`')
  })
})
