// Plain JavaScript, because child processes load it too.
import { once } from 'node:events'
import * as ioredis from 'ioredis'
import * as iovalkey from 'iovalkey'
import { createClient, createCluster, createSentinel } from 'redis'

export const CLIENTS = ['node-redis', 'ioredis', 'iovalkey']

const host = '127.0.0.1'

function build(name, { kind, port }, options) {
  if (name === 'node-redis') {
    if (kind === 'cluster') return createCluster({ rootNodes: [{ socket: { host, port } }], ...options })
    if (kind === 'sentinel')
      return createSentinel({ name: 'main', sentinelRootNodes: [{ host, port }], ...options })
    return createClient({ socket: { host, port }, ...options })
  }
  const { Redis, Cluster } = name === 'ioredis' ? ioredis : iovalkey
  if (kind === 'cluster') return new Cluster([{ host, port }], options)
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
  else if (client.isOpen) await client.destroy()
}
