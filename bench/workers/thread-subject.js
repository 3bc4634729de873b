// Measures synchronous decisions per second, summed over some threads that each have keys of their own.
import { once } from 'node:events'
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads'
import { createLimiter, memoryStore } from 'weirkit'
import { threadStore } from 'weirkit/workers'
import { childInput, report } from '../harness.js'

const KEYS = 10_000
const WARM_UP_MS = 300
const MEASURE_MS = 700

function decisionsPerSecond(limiter, keys, durationMs) {
  const startedAt = performance.now()
  let decisions = 0
  let allowed = 0
  do {
    for (let i = 0; i < keys.length; i++) if (limiter.consumeSync(keys[i]).allowed) allowed++
    decisions += keys.length
  } while (performance.now() - startedAt < durationMs)
  if (allowed !== decisions) throw new Error(`${decisions - allowed} calls were refused`)
  return (decisions / (performance.now() - startedAt)) * 1000
}

if (isMainThread) {
  const { shared, threads, algorithm } = childInput()
  const handle = shared ? threadStore().handle : undefined
  const workers = Array.from(
    { length: threads },
    (_, index) => new Worker(new URL(import.meta.url), { workerData: { handle, index, algorithm } }),
  )
  const fromEach = () => Promise.all(workers.map(async (worker) => (await once(worker, 'message'))[0]))
  await fromEach()
  for (const worker of workers) worker.postMessage('go')
  report({ rate: (await fromEach()).reduce((sum, rate) => sum + rate) })
} else {
  const { handle, index, algorithm } = workerData
  const store = handle === undefined ? memoryStore() : threadStore({ handle })
  // High enough to admit every call, and slow enough that no bucket drains between two of them.
  const limiter = createLimiter({ store, algorithm, limit: 1e6, window: '1d' })
  const keys = Array.from({ length: KEYS }, (_, key) => `user-${index}-${key}`)
  decisionsPerSecond(limiter, keys, WARM_UP_MS)
  parentPort.postMessage('ready')
  await once(parentPort, 'message')
  parentPort.postMessage(decisionsPerSecond(limiter, keys, MEASURE_MS))
}
