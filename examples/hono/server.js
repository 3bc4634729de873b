// Run with `node examples/hono/server.js`, after `npm run setup`.
import { serve } from '@hono/node-server'
import { Hono } from 'hono'
import { rateLimit } from 'weirkit/hono'

const limiter = rateLimit({
  algorithm: 'sliding-log',
  limit: 10,
  window: '1m',
  // That header, else the address. Trust it only if a gateway of yours sets it and removes the client's own.
  key: { header: 'x-user-id' },
  routes: { 'GET /health': false },
})

const app = new Hono()
app.use(limiter)
app.get('/', (c) => c.json({ remaining: c.get('rateLimit').remaining }))
app.get('/report', limiter.cost(5), (c) =>
  c.json({ report: 'This cost five requests.', remaining: c.get('rateLimit').remaining }),
)
app.get('/health', (c) => c.json({ healthy: true }))

serve({ fetch: app.fetch, port: Number(process.env.PORT || 3000), hostname: '127.0.0.1' }, ({ port }) => {
  console.log(`Listening on http://127.0.0.1:${port}`)
})
