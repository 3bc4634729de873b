// Limits by plan, per user and per organisation, with a stricter rule on trial.
//
//   node examples/plans/server.js
//   curl -i -H 'x-api-key: key-1' localhost:3000/data
//   curl -X POST -H 'x-api-key: key-1' localhost:3000/upgrade
//   curl localhost:3000/metrics
import { createServer } from 'node:http'
import Router from '@koa/router'
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus'
import { MeterProvider } from '@opentelemetry/sdk-metrics'
import Koa from 'koa'
import { rateLimit } from 'weirkit/koa'
import { recordDecisions } from 'weirkit/otel'
import { Accounts } from './accounts.js'

/** @param {{ clock?: () => number }} [options] */
export function buildServer({ clock } = {}) {
  const accounts = new Accounts()
  const exporter = new PrometheusExporter({ preventServerStart: true })
  const meter = new MeterProvider({ readers: [exporter] }).getMeter('api')

  /** @type {Koa.Middleware} */
  async function authenticate(ctx, next) {
    ctx.state.user = await accounts.authenticate(ctx.get('x-api-key'))
    if (!ctx.state.user) ctx.throw(401)
    await next()
  }

  /** @param {'perSecond' | 'perDay' | 'perOrganisation'} quota */
  const fromPlan = (quota) => async (/** @type {Koa.Context} */ ctx) =>
    (await accounts.planOf(ctx.state.user))[quota]

  const limiter = rateLimit({
    key: (ctx) => ctx.state.user.id,
    rules: [
      { name: 'second', window: '1s', limit: fromPlan('perSecond') },
      { name: 'day', algorithm: 'calendar', period: 'day', limit: fromPlan('perDay') },
      {
        name: 'organisation',
        algorithm: 'calendar',
        period: 'day',
        limit: fromPlan('perOrganisation'),
        key: (ctx) => ctx.state.user.organisation,
      },
      // Counted and reported, never enforced: the metrics say how often it would refuse.
      { name: 'trial', window: '1s', limit: 5, shadow: true },
    ],
    headers: ['draft-8'],
    onDecision: recordDecisions(meter),
    clock,
  })

  const router = new Router()
  router.get('/data', authenticate, limiter, (ctx) => {
    ctx.body = { for: ctx.state.user.id }
  })
  // Not limited, so that a user who has run out can still upgrade.
  router.post('/upgrade', authenticate, async (ctx) => {
    await accounts.upgrade(ctx.state.user)
    ctx.status = 204
  })
  router.get('/metrics', (ctx) => {
    ctx.respond = false
    exporter.getMetricsRequestHandler(ctx.req, ctx.res)
  })
  return createServer(new Koa().use(router.routes()).callback())
}

if (process.argv[1] === import.meta.filename) {
  const server = buildServer()
  server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
    console.log(`Listening on http://127.0.0.1:${port}`)
  })
}
