// Four threads work through their jobs under one quota of 10 calls an hour.
// Run with `node examples/threads/main.js`, after `npm run setup`.
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { threadStore } from 'weirkit/workers'

const store = threadStore({ maxKeys: 1000 })

const threads = Array.from({ length: 4 }, async (_, index) => {
  const workerData = { handle: store.handle, jobs: 5 }
  const [done] = await once(new Worker(new URL('./worker.js', import.meta.url), { workerData }), 'message')
  console.log(`Thread ${index + 1} did ${done} of its ${workerData.jobs} jobs.`)
  return /** @type {number} */ (done)
})

const total = (await Promise.all(threads)).reduce((sum, done) => sum + done)
console.log(`Together they did ${total}.`)
