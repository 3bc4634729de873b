// Run with `node examples/express/server.js`, after `npm run setup`.
import express from 'express'
import { rateLimit } from 'weirkit/express'

const limiter = rateLimit({
  algorithm: 'sliding-log',
  limit: 10,
  window: '1m',
  // That header, else the address. Trust it only if a gateway of yours sets it and removes the client's own.
  key: { header: 'x-user-id' },
  routes: { 'GET /health': false },
})

const app = express()
app.use(limiter)

app.get('/', (request, response) => {
  response.json({ remaining: request.rateLimit.remaining })
})
app.get('/report', limiter.cost(5), (request, response) => {
  response.json({ report: 'This cost five requests.', remaining: request.rateLimit.remaining })
})
app.get('/health', (_request, response) => {
  response.json({ healthy: true })
})

const server = app.listen(Number(process.env.PORT || 3000), '127.0.0.1', (error) => {
  if (error) throw error
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  console.log(`Listening on http://127.0.0.1:${port}`)
})
