// Compiled inside an installed project, as ESM and as CommonJS.
import express from 'express'
import fastify from 'fastify'
import { Hono } from 'hono'
import Koa from 'koa'
import { createLimiter, type Decision, type Rule } from 'weirkit'
import expressLimit from 'weirkit/express'
import fastifyLimit from 'weirkit/fastify'
import fetchLimit from 'weirkit/fetch'
import honoLimit from 'weirkit/hono'
import { rateLimit as koaLimit } from 'weirkit/koa'

const perOrg: Rule<{ org: number }> = {
  name: 'org',
  algorithm: 'calendar',
  period: 'month',
  key: (user) => user.org,
}
export const decision: Decision = createLimiter({ rules: [perOrg] }).consumeSync({ org: 1 })
createLimiter({ algorithm: 'token-bucket', burst: (key) => key.length })
// @ts-expect-error only buckets have a burst
createLimiter({ burst: 5 })
// @ts-expect-error a calendar has no window
createLimiter({ algorithm: 'calendar', window: '1d' })
// @ts-expect-error a limit belongs in a rule
createLimiter({ limit: 5, rules: [{ name: 'a' }] })
// @ts-expect-error the subject is a string
createLimiter().consume({})

const limiter = expressLimit({
  key: (request) => request.get('x-api-key'),
  routes: {
    '/a': false,
    '/b': (request) => request.path.length,
    '/c': { limit: 5, count: (_, { statusCode }) => statusCode === 302 },
  },
  respond: (refusal, _request, response) => response.json({ wait: refusal.retryAfterMs }),
})
express()
  .use(limiter)
  .get('/:id', limiter.cost(5), (request, response) => {
    const left: number = request.rateLimit.remaining
    response.send(request.params.id.toUpperCase() + left)
  })
// @ts-expect-error hooks are Fastify's
expressLimit({ hook: 'preHandler' })

const app = fastify()
app.register(fastifyLimit, { hook: 'preHandler', key: (request) => request.hostname })
app.get(
  '/',
  { config: { rateLimit: { limit: 5, hook: 'preValidation' } } },
  async (request) => request.rateLimit.remaining,
)
app.rateLimit.ban({ ip: '203.0.113.7' }, '1h')
// @ts-expect-error a route's options are typed too
app.get('/', { config: { rateLimit: { limit: '5' } } }, async () => 'ok')

new Koa().use(koaLimit({ key: (ctx) => ctx.get('x-api-key') })).use((ctx) => {
  // @ts-expect-error the decision is typed, not any
  ctx.body = ctx.state.rateLimit.nothing
})

type Env = { Variables: { user: string } }
const forHono = honoLimit<Env>({ key: (c) => c.get('user'), respond: (_decision, c) => c.text('Wait') })
new Hono<Env>().use(forHono, honoLimit()).get('/:id', forHono.cost(2), (c) => {
  const { remaining }: Decision = c.get('rateLimit')
  return c.json({ remaining, id: c.req.param('id').length })
})
// @ts-expect-error the decision is typed
new Hono().get('/', (c) => c.text(c.get('rateLimit').remaining))
// @ts-expect-error only buckets have a burst
honoLimit({ burst: 5 })

type NextRequest = Request & { nextUrl: URL }
const forFetch = fetchLimit({ address: (_request, info: { ip: string }) => info.ip, trustProxy: 1 })
export const GET: (request: NextRequest, context: { id: string }) => Promise<Response> = forFetch.wrap(
  async (request: NextRequest, { id }: { id: string }) => Response.json([request.nextUrl, id]),
  { name: 'login', limit: 5 },
)
fetchLimit({ key: (request: NextRequest) => request.nextUrl.host })
// @ts-expect-error a refusal is a Response
fetchLimit({ respond: () => 'Wait' })
// @ts-expect-error proxies are counted
fetchLimit({ trustProxy: true })
