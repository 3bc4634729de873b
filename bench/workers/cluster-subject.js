// Measures decisions per second from one cluster worker that keeps some calls in flight.
import cluster from 'node:cluster'
import { once } from 'node:events'
import { RateLimiterCluster, RateLimiterClusterMaster } from 'rate-limiter-flexible'
import { createLimiter } from 'weirkit'
import { clusterStore, serveClusterStore } from 'weirkit/workers'
import { childInput, report } from '../harness.js'

const KEYS = 10_000
const LIMIT = 1e6
const WARM_UP_MS = 500
const MEASURE_MS = 1000

const LIBRARIES = {
  weirkit: {
    serve: () => serveClusterStore(),
    connect: () => createLimiter({ store: clusterStore({ timeout: '5s' }), limit: LIMIT, window: '1h' }),
    counted: (decision) => decision.allowed && !decision.degraded,
  },
  'rate-limiter-flexible': {
    serve: () => new RateLimiterClusterMaster(),
    connect: () => new RateLimiterCluster({ keyPrefix: 'b', points: LIMIT, duration: 3600, timeoutMs: 5000 }),
    counted: (result) => result.consumedPoints > 0,
  },
}

const { library, inFlight } = childInput()
const { serve, connect, counted } = LIBRARIES[library]

async function decisionsPerSecond(limiter, keys, durationMs) {
  let decisions = 0
  let running = true
  async function caller() {
    while (running) {
      if (!counted(await limiter.consume(keys[decisions++ % KEYS]))) throw new Error('A call was not counted')
    }
  }
  const startedAt = performance.now()
  setTimeout(() => {
    running = false
  }, durationMs)
  await Promise.all(Array.from({ length: inFlight }, caller))
  return (decisions / (performance.now() - startedAt)) * 1000
}

if (cluster.isPrimary) {
  serve()
  const worker = cluster.fork()
  let result
  worker.on('message', (message) => {
    if (message.rate !== undefined) result = message
  })
  await once(worker.process, 'close')
  if (result === undefined) process.exit(1)
  report(result)
} else {
  const limiter = connect()
  const keys = Array.from({ length: KEYS }, (_, key) => `user-${key}`)
  await decisionsPerSecond(limiter, keys, WARM_UP_MS)
  report({ rate: await decisionsPerSecond(limiter, keys, MEASURE_MS) })
}
