// Run with `node examples/koa/server.js`, after `npm run setup`.
import Router from '@koa/router'
import Koa from 'koa'
import { rateLimit } from 'weirkit/koa'

const limiter = rateLimit({
  algorithm: 'sliding-log',
  limit: 10,
  window: '1m',
  // That header, else the address. Trust it only if a gateway of yours sets it and removes the client's own.
  key: { header: 'x-user-id' },
  routes: { 'GET /health': false },
})

const router = new Router()
router.get('/', (ctx) => {
  ctx.body = { remaining: ctx.state.rateLimit.remaining }
})
router.get('/report', limiter.cost(5), (ctx) => {
  ctx.body = { report: 'This cost five requests.', remaining: ctx.state.rateLimit.remaining }
})
router.get('/health', (ctx) => {
  ctx.body = { healthy: true }
})

const app = new Koa()
app.use(limiter)
app.use(router.routes())

const server = app.listen(Number(process.env.PORT || 3000), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  console.log(`Listening on http://127.0.0.1:${port}`)
})
