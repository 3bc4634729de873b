// Run with `node examples/fastify/server.js`, after `npm run setup`.
import Fastify from 'fastify'
import { rateLimit } from 'weirkit/fastify'

const app = Fastify()
await app.register(rateLimit, {
  algorithm: 'sliding-log',
  limit: 10,
  window: '1m',
  // That header, else the address. Trust it only if a gateway of yours sets it and removes the client's own.
  key: { header: 'x-user-id' },
})

app.get('/', (request) => ({ remaining: request.rateLimit.remaining }))
app.get('/report', { config: { rateLimit: { cost: 5 } } }, (request) => ({
  report: 'This cost five requests.',
  remaining: request.rateLimit.remaining,
}))
app.get('/health', { config: { rateLimit: false } }, () => ({ healthy: true }))

const origin = await app.listen({ port: Number(process.env.PORT || 3000), host: '127.0.0.1' })
console.log(`Listening on ${origin}`)
