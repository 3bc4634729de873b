// One process of a fleet. When told to, it sends its calls all at once, and reports their statuses.
import { once } from 'node:events'
import { Redis } from 'ioredis'
import { createLimiter } from 'weirkit'
import { limitFetch } from 'weirkit/client'
import { redisStore } from 'weirkit/redis'

const { port, url, rule, calls, timeout } = JSON.parse(process.argv[2])

const client = new Redis(port, '127.0.0.1').on('error', () => {})
const warnings = []
const store = redisStore({ client, timeout, replicas: 4 })
const limited = limitFetch(createLimiter({ store, ...rule, onWarning: ({ code }) => warnings.push(code) }))
// The first request of a process is slow, and would arrive bunched with later ones.
await Promise.all([client.ping(), fetch(`${url}/warm-up`)])

process.send('ready')
await once(process, 'message')
const statuses = await Promise.all(
  Array.from({ length: calls }, async () => {
    const response = await limited(`${url}/${process.pid}`)
    await response.text()
    return response.status
  }),
)
process.send({ statuses, warnings })
