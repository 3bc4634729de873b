// Four workers behind one port share a limit of 100 requests in any ten minutes.
// Run with `node examples/cluster/server.js`, after `npm run setup`.
import cluster from 'node:cluster'
import express from 'express'
import { rateLimit } from 'weirkit/express'
import { clusterStore, serveClusterStore } from 'weirkit/workers'

const WORKERS = 4

if (cluster.isPrimary) {
  serveClusterStore()
  let listening = 0
  cluster.on('listening', (_worker, { port }) => {
    if (++listening === WORKERS) console.log(`Listening on http://127.0.0.1:${port}`)
  })
  for (let i = 0; i < WORKERS; i++) cluster.fork()
} else {
  const app = express()
  app.use((_request, response, next) => {
    response.set('X-Worker', String(cluster.worker?.id))
    next()
  })
  app.use(
    rateLimit({
      // If the primary is silent for two seconds, each worker goes on with a quarter of what is left.
      store: clusterStore({ timeout: '2s' }),
      algorithm: 'sliding-log',
      limit: 100,
      window: '10m',
      key: 'ip',
    }),
  )
  app.get('/', (request, response) => {
    response.json({ remaining: request.rateLimit.remaining })
  })
  app.listen(Number(process.env.PORT || 3000), '127.0.0.1', (error) => {
    if (error) throw error
  })
}
