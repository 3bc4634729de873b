// Three processes share a quota of 30 requests a month, through Postgres. They could as well be on three
// machines. Restart them, and the count goes on from where it was.
// Run with `DATABASE_URL=postgres://user@127.0.0.1/app node examples/postgres/server.js`, after `npm run setup`.
import cluster from 'node:cluster'
import express from 'express'
import pg from 'pg'
import { rateLimit } from 'weirkit/express'
import { postgresStore } from 'weirkit/postgres'

const PROCESSES = 3

if (cluster.isPrimary) {
  const ports = []
  cluster.on('listening', (_worker, { port }) => {
    if (ports.push(port) === PROCESSES) console.log(`Listening on http://127.0.0.1:${port}`)
  })
  for (let i = 0; i < PROCESSES; i++) cluster.fork()
} else {
  // A pool of its own, so that the limiter never queues behind the app's queries.
  const pool = new pg.Pool({
    connectionString: process.env.DATABASE_URL,
    max: 2,
  })

  const app = express()
  app.use(
    rateLimit({
      store: postgresStore({ pool, timeout: '5s' }),
      algorithm: 'calendar',
      period: 'month',
      limit: 30,
      key: 'ip',
      onWarning: (warning) => console.log(`${process.pid} ${warning.code}: ${warning.message}`),
    }),
  )
  app.get('/', (request, response) => {
    response.json({ pid: process.pid, remaining: request.rateLimit.remaining })
  })
  app.listen(Number(process.env.PORT || 3000), '127.0.0.1', (error) => {
    if (error) throw error
  })
}
