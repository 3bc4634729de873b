// Keeps a queue full for a while. Reports how much of the rate it used, and how often it asked the store.
import { setTimeout as sleep } from 'node:timers/promises'
import { Redis } from 'ioredis'
import { createLimiter, memoryStore } from 'weirkit'
import { redisStore } from 'weirkit/redis'
import { childInput, report } from '../harness.js'

const { port, algorithm, waiting, perSecond, seconds } = childInput()

const client = port && new Redis(port, '127.0.0.1')
await client?.ping()
const inner = client ? redisStore({ client, timeout: '10s' }) : memoryStore()

let questions = 0
const store = {
  kind: inner.kind,
  connect(context) {
    const connection = inner.connect(context)
    const run = connection.run.bind(connection)
    connection.run = (op) => {
      if (op.kind === 'decide') questions++
      return run(op)
    }
    // The memory store's short cut is a question too, unless it leaves the call to `run`.
    const decidePlain = connection.decidePlain?.bind(connection)
    connection.decidePlain &&= (...call) => {
      const answer = decidePlain(...call)
      if (answer !== undefined) questions++
      return answer
    }
    return connection
  },
}

const name = `bench-${process.pid}`
const limiter = createLimiter({
  name,
  store,
  algorithm,
  limit: perSecond,
  window: '1s',
  maxWaiting: 1_000_000,
})
const starts = []
function call() {
  limiter.acquire('key').then(() => {
    starts.push({ at: Date.now(), questions })
    call()
  })
}
for (let i = 0; i < waiting; i++) call()

// The first window is a burst, and a sliding window takes another to settle.
await sleep((seconds + 3.5) * 1000)
const skipped = 2 * perSecond
const count = seconds * perSecond
const [first, last] = [starts[skipped], starts[skipped + count]]
report({
  used: (100 * seconds * 1000) / (last.at - first.at),
  questions: (last.questions - first.questions) / count,
})
