// Plain JavaScript, because child processes load it too. It must also suit the oldest version of each
// client, on which test/packaging/versions.full.test.ts runs the conformance suite.
import { once } from 'node:events'
import IoRedis from 'ioredis'
import IoValkey from 'iovalkey'
import * as redis from 'redis'

export const CLIENTS = ['node-redis', 'ioredis', 'iovalkey']

const host = '127.0.0.1'

function build(name, { kind, port }, options) {
  if (name === 'node-redis') {
    if (kind === 'cluster')
      return redis.createCluster({ rootNodes: [{ socket: { host, port } }], ...options })
    if (kind === 'sentinel')
      return redis.createSentinel({ name: 'main', sentinelRootNodes: [{ host, port }], ...options })
    return redis.createClient({ socket: { host, port }, ...options })
  }
  const Redis = name === 'ioredis' ? IoRedis : IoValkey
  if (kind === 'cluster') return new Redis.Cluster([{ host, port }], options)
  if (kind === 'sentinel') return new Redis({ name: 'main', sentinels: [{ host, port }], ...options })
  return new Redis({ host, port, ...options })
}

/** A client with its default settings, which may not have connected yet. */
export function clientFor(name, group, options = {}) {
  return build(name, group, options).on('error', () => {})
}

export async function connect(name, group, options = {}) {
  const client = clientFor(name, group, options)
  await (name === 'node-redis' ? client.connect() : once(client, 'ready'))
  return client
}

export const isReady = (client) => client.isReady ?? client.status === 'ready'

export async function disconnect(client) {
  if (client.status !== undefined) client.disconnect()
  else if (client.isOpen !== false) await (client.destroy ? client.destroy() : client.disconnect())
}
