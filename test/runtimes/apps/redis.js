import { Redis } from 'ioredis'
import { createClient } from 'redis'
import { redisStore } from 'weirkit/redis'

/** A scenario for each Redis client. An outage refuses, so that counting in memory can't pass for Redis. */
export async function redisScenarios({ REDIS_URL: url, RUNTIME: runtime }) {
  const ioredis = new Redis(url, { lazyConnect: true })
  await ioredis.connect()
  const clients = { ioredis, 'node-redis': await createClient({ url }).connect() }
  const scenarios = Object.entries(clients).map(([name, client]) => {
    const store = redisStore({ client, prefix: `${runtime}-${name}`, timeout: '10s' })
    const options = { store, whenDown: 'deny', algorithm: 'sliding-log', limit: 2, window: '1h', key: 'ip' }
    return [name, { options, handler: () => new Response('ok') }]
  })
  return Object.fromEntries(scenarios)
}
