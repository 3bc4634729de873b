import type { Duration } from '@weirkit/core'
import { readOptions } from '@weirkit/core/internal/options'
import { parseRemoteSettings, remoteStore, type Store } from '@weirkit/core/internal/stores'
import { ClusterBackend } from './backend.js'
import { Link } from './link.js'

export interface ClusterStoreOptions {
  /** The longest that a call waits for the primary. Default `'250ms'`. */
  timeout?: Duration | undefined
  /** The number of workers. While the primary is silent, each admits its share of a limit. Default 1. */
  replicas?: number | undefined
}

let link: Link | undefined

/**
 * Counts in the primary of a `node:cluster`, which must call `serveClusterStore()`.
 *
 * @example
 * const limiter = createLimiter({ store: clusterStore({ replicas: 4 }) })
 */
export function clusterStore(options: ClusterStoreOptions = {}): Store {
  const settings = parseRemoteSettings(readOptions(options, ['timeout', 'replicas']))
  link ??= new Link()
  return remoteStore('cluster', new ClusterBackend(link, settings.timeoutMs), settings)
}
