// A primary of one release, and a worker that has loaded two. Prints the outcome of each shared case.
// Takes the serialization, then the directories of the primary's release and of the worker's two.
import cluster from 'node:cluster'
import { load } from '../load.js'
import { SHARED_LIMITS } from '../shared-limits.js'

const [serialization, primary, ...copies] = process.argv.slice(2)

async function limiterMaker(directory) {
  const { createLimiter } = await load(directory, 'weirkit')
  const { clusterStore } = await load(directory, 'weirkit/workers')
  return (options) => createLimiter({ store: clusterStore({ timeout: '1m' }), ...options })
}

if (cluster.isPrimary) {
  const { serveClusterStore } = await load(primary, 'weirkit/workers')
  serveClusterStore()
  cluster.setupPrimary({ serialization })
  cluster.fork()
} else {
  const makers = await Promise.all(copies.map(limiterMaker))
  const outcomes = {}
  for (const [title, run] of Object.entries(SHARED_LIMITS)) {
    outcomes[title] = await run(...makers).then(
      () => 'passed',
      (error) => error.stack,
    )
  }
  process.stdout.write(JSON.stringify(outcomes), () => process.exit())
}
