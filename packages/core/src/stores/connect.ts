import { codedError } from '../errors.js'
import { invalidOption } from '../options/checks.js'
import { memoryStore } from './memory/store.js'
import type { ConnectableStore } from './store.js'

/** The stores that have an open limiter without a name. */
const hasUnnamed = new WeakSet<ConnectableStore>()

export function parseStore(value: unknown = memoryStore()): ConnectableStore {
  // A Redis client has a `connect` method too, and is easily passed by mistake.
  const { kind, connect } = Object(value)
  if (typeof kind === 'string' && typeof connect === 'function') return value as ConnectableStore
  throw invalidOption(
    'store',
    value,
    'a store from memoryStore(), redisStore(), postgresStore(), sqliteStore(), defineStore(), threadStore() or clusterStore()',
  )
}

/** Takes a store's one place for a limiter without a name, and returns what gives it back. */
export function claimUnnamed(store: ConnectableStore): () => void {
  if (hasUnnamed.has(store)) {
    throw codedError(
      'WEIRKIT_NAME_REQUIRED',
      'This store already has a limiter without a name, and two would share one budget. Give this one a `name`; to share on purpose, give both the same.',
    )
  }
  hasUnnamed.add(store)
  return () => hasUnnamed.delete(store)
}
