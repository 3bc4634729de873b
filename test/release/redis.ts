import { expect, onTestFinished } from 'vitest'
import { clientOf } from '../redis/rig.ts'

/** Gives limiters and stores of one build on the Redis of `group`, until the test ends. */
export async function onRedis(build, group) {
  const { createLimiter } = await build.load('weirkit')
  const { redisStore } = await build.load('weirkit/redis')
  const client = await clientOf('ioredis', group)
  // The timeout is long, so a busy machine is not an outage.
  // Each store sees a client of its own, as in separate processes, so its limiter needs no name.
  // Keys are the release's where `hashKeys` is written out. upgrade.full.test.ts has the defaults.
  const store = (options = {}) =>
    redisStore({ client: new Proxy(client, {}), timeout: '1m', hashKeys: false, ...options })
  function limiter(options = {}, storeOptions = {}) {
    const made = createLimiter({ store: store(storeOptions), onWarning() {}, ...options })
    onTestFinished(() => made.close())
    return made
  }
  return { store, limiter }
}

/** The names of the keys that `act` leaves in an empty Redis, but for receipts, the fleet's size and rules' notes, which are no client's. */
export async function keysAfter({ server }, act) {
  await server.call('FLUSHALL')
  await act()
  const keys = (await server.call('KEYS', '*')).filter(
    (key) => !/v1:\{\w\w\}:!([^:]*|(fleet|forms):.*)$/.test(key),
  )
  expect(keys).not.toEqual([])
  return keys.sort()
}
