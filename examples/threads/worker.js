import { parentPort, workerData } from 'node:worker_threads'
import { createLimiter } from 'weirkit'
import { threadStore } from 'weirkit/workers'

// Every thread builds the same limiter. The handle is what makes their counts one.
const limiter = createLimiter({
  store: threadStore({ handle: workerData.handle }),
  algorithm: 'token-bucket',
  limit: 10,
  window: '1h',
})

let done = 0
for (let job = 0; job < workerData.jobs; job++) {
  if (limiter.consumeSync('geocoding-api').allowed) done++
}
parentPort?.postMessage(done)
