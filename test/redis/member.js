// One process of a fleet. It waits for the word to go, does its job, and reports.
import { once } from 'node:events'
import { createLimiter } from 'weirkit'
import { redisStore } from 'weirkit/redis'
import { connect, disconnect } from './clients.js'

const { job, clientName, group, skewMs = 0, options } = JSON.parse(process.argv[2])

const realNow = Date.now
Date.now = () => realNow() + skewMs

const client = await connect(clientName, group)
const store = redisStore({ client, timeout: '1m' })

/** Makes 5,000 calls, 50 at a time, and returns the subjects of those that passed. */
async function flood(limiter, subjectOf) {
  const passed = []
  let next = 0
  async function caller() {
    while (next < 5000) {
      const subject = subjectOf(next++)
      const { allowed, degraded } = await limiter.consume(subject)
      if (degraded) throw new Error('A call was decided without Redis.')
      if (allowed) passed.push(subject)
    }
  }
  await Promise.all(Array.from({ length: 50 }, caller))
  return passed
}

const JOBS = {
  oneKey: () => flood(createLimiter({ store, ...options }), () => 'k'),
  tenants() {
    const rules = options.rules.map((rule) => ({ ...rule, key: (who) => who[rule.name] }))
    return flood(createLimiter({ store, rules }), (i) => ({
      user: `u${i % 60}`,
      org: `o${i % 60 < 50 ? 0 : i % 2}x`,
    }))
  },
  hold: async () => (await createLimiter({ store, ...options }).consume('k')).allowed,
}

process.send('ready')
await once(process, 'message')
process.send(await JOBS[job]())
await once(process, 'message')
await disconnect(client)
process.disconnect()
