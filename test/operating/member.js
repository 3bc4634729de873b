// One process of a fleet, which does as the test tells it.
import { Redis } from 'ioredis'
import pg from 'pg'
import { createLimiter } from 'weirkit'
import { postgresStore } from 'weirkit/postgres'
import { redisStore } from 'weirkit/redis'

const { kind, connection, options } = JSON.parse(process.argv[2])
const ignore = () => {}
const timeout = '3s'
const store =
  kind === 'redis'
    ? redisStore({
        client: new Redis({ ...connection, retryStrategy: () => 50 }).on('error', ignore),
        timeout,
      })
    : postgresStore({ pool: new pg.Pool(connection).on('error', ignore), timeout })
const warnings = new Set()
const limiter = createLimiter({
  store,
  overrides: true,
  onWarning: ({ code }) => warnings.add(code),
  ...options,
})

const ORDERS = {
  set: (overrides) => Promise.all(overrides.map(limiter.overrides.set)),
  list: limiter.overrides.list,
  consume: async (key) => ({ ...(await limiter.consume(key)) }),
  up: () => limiter.health().up,
  warnings: () => [...warnings],
}

process.on('message', async ([order, value]) => process.send({ result: await ORDERS[order](value) }))
process.on('disconnect', () => process.exit())
process.send('ready')
