import { afterAll, beforeAll, onTestFinished } from 'vitest'
import { createLimiter } from 'weirkit'
import { redisStore } from 'weirkit/redis'
import { connect, disconnect } from './clients.js'

/** Starts servers for a `describe`. The result is filled in before its tests run. */
export function shared(start, binary) {
  const group = {}
  beforeAll(async () => void Object.assign(group, await start(binary)))
  afterAll(() => group.stop())
  return group
}

/** Starts servers for one test. */
export async function own(start, binary) {
  const group = await start(binary)
  onTestFinished(() => group.stop())
  return group
}

export async function clientOf(name, group, options = {}) {
  const client = await connect(name, group, options)
  onTestFinished(() => disconnect(client))
  return client
}

/** A limiter on a store of its own. Its timeout is long, so a busy machine is not an outage. */
export function limiterOn(client, options = {}, storeOptions = {}) {
  const warnings = []
  const messages = []
  const limiter = createLimiter({
    store: redisStore({ client, timeout: '1m', ...storeOptions }),
    onWarning(warning) {
      warnings.push(warning.code)
      messages.push(warning.message)
    },
    ...options,
  })
  onTestFinished(() => limiter.close())
  return Object.assign(limiter, { warnings, messages })
}

/** An ioredis client, and the number of keys in each script call that it has sent by its hash. */
export function counted(client) {
  const requests = []
  function evalsha(sha, keyCount, ...rest) {
    // The first key is the request's receipt.
    if (keyCount > 1) requests.push(keyCount - 1)
    return client.evalsha(sha, keyCount, ...rest)
  }
  return {
    requests,
    client: new Proxy(client, { get: (_, name) => (name === 'evalsha' ? evalsha : client[name]) }),
  }
}

/** A window whose edge no test will meet. */
export const LONG = '366d'

export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)))
