// Three processes share a limit of 30 requests in any ten minutes, through Redis. They could as well be
// on three machines. Stop Redis while it runs: they go on answering, each with a third of what was left.
// Run with `REDIS_URL=redis://127.0.0.1:6379 node examples/redis/server.js`, after `npm run setup`.
import cluster from 'node:cluster'
import express from 'express'
import { createClient } from 'redis'
import { rateLimit } from 'weirkit/express'
import { redisStore } from 'weirkit/redis'

const PROCESSES = 3

if (cluster.isPrimary) {
  let listening = 0
  cluster.on('listening', (_worker, { port }) => {
    if (++listening === PROCESSES) console.log(`Listening on http://127.0.0.1:${port}`)
  })
  for (let i = 0; i < PROCESSES; i++) cluster.fork()
} else {
  const client = createClient({ url: process.env.REDIS_URL || 'redis://127.0.0.1:6379' })
  // Without a listener, a lost connection ends the process. The limiter reports outages by itself.
  client.on('error', () => {})
  // Not awaited, so the service starts whether or not Redis is up.
  client.connect().catch(console.error)

  const app = express()
  app.use(
    rateLimit({
      store: redisStore({ client, timeout: '1s' }),
      algorithm: 'sliding-log',
      limit: 30,
      window: '10m',
      key: 'ip',
      onWarning: (warning) => console.log(`${process.pid} ${warning.code}: ${warning.message}`),
    }),
  )
  app.get('/', (request, response) => {
    const { remaining, degraded } = request.rateLimit
    response.json({ pid: process.pid, remaining, degraded })
  })
  app.listen(Number(process.env.PORT || 3000), '127.0.0.1', (error) => {
    if (error) throw error
  })
}
