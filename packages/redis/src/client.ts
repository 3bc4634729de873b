import { optionError } from '@weirkit/core/internal/options'
import { isPromise } from '@weirkit/core/internal/stores'

/** A node-redis client, cluster or sentinel. */
interface NodeRedisClient {
  readonly isOpen: boolean
  evalSha(sha: string, options: { keys: string[]; arguments: string[] }): Promise<unknown>
  eval(script: string, options: { keys: string[]; arguments: string[] }): Promise<unknown>
}

/** An ioredis or iovalkey client or cluster. */
interface IoRedisClient {
  readonly status: string
  evalsha(sha: string, keyCount: number, ...keysAndArguments: string[]): Promise<unknown>
  eval(script: string, keyCount: number, ...keysAndArguments: string[]): Promise<unknown>
}

/** A client from `redis`, `ioredis` or `iovalkey`, for a single server, Sentinel or Cluster. */
export type RedisClient = NodeRedisClient | IoRedisClient

/** The little that the store needs of a client, the same for all of them. */
export interface Connection {
  readonly isCluster: boolean
  /** `'connecting'` would queue a command for some later time, and `'closed'` would refuse it. */
  state(): 'ready' | 'connecting' | 'closed'
  runCached(sha: string, keys: string[], args: string[]): Promise<unknown>
  /** @param onConnected called if this is the first command of a lazy client, once that has connected */
  run(script: string, keys: string[], args: string[], onConnected: () => void): Promise<unknown>
}

function fromNodeRedis(client: NodeRedisClient & { readonly isReady?: boolean }): Connection {
  return {
    isCluster: 'masters' in client,
    // Pools, and clusters before version 6, don't say whether they are ready.
    state: () => (!client.isOpen ? 'closed' : client.isReady === false ? 'connecting' : 'ready'),
    runCached: (sha, keys, args) => client.evalSha(sha, { keys, arguments: args }),
    run: (script, keys, args) => client.eval(script, { keys, arguments: args }),
  }
}

function fromIoRedis(
  client: IoRedisClient & { readonly isCluster?: boolean; once?(event: 'ready', listener: () => void): void },
): Connection {
  return {
    isCluster: client.isCluster === true,
    state() {
      // A client with `lazyConnect` waits for its first command.
      if (client.status === 'ready' || client.status === 'wait') return 'ready'
      return client.status === 'end' ? 'closed' : 'connecting'
    },
    runCached: (sha, keys, args) => client.evalsha(sha, keys.length, ...keys, ...args),
    run(script, keys, args, onConnected) {
      if (client.status === 'wait') client.once?.('ready', onConnected)
      return client.eval(script, keys.length, ...keys, ...args)
    },
  }
}

export function connectionOf(client: unknown): Connection {
  const { evalSha, evalsha, isOpen, status } = Object(client)
  if (typeof evalSha === 'function' && typeof isOpen === 'boolean')
    return fromNodeRedis(client as NodeRedisClient)
  if (typeof evalsha === 'function' && typeof status === 'string') return fromIoRedis(client as IoRedisClient)
  // Only its type is quoted: a URL or an object of options may hold a password.
  throw optionError(
    `\`client\` must be a client from redis, ioredis or iovalkey; got ${describe(client)}. Create the client yourself, and pass it.`,
  )
}

function describe(value: unknown): string {
  if (isPromise(value)) return 'a promise, which needs an `await`'
  return value === undefined || value === null ? String(value) : `some other ${typeof value}`
}
