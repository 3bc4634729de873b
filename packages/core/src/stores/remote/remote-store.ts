import { invalidOption, type RawOptions, wholeNumber } from '../../options/checks.js'
import { parseDuration } from '../../options/duration.js'
import type { ConnectableStore } from '../store.js'
import { RemoteConnection } from './connection.js'
import { SharedState } from './shared-state.js'
import type { Transport } from './transport.js'

const LONGEST_TIMEOUT_MS = 3_600_000

/**
 * @internal A store that asks through `transport`, and keeps answering when that doesn't.
 * @param options the user's `timeout` and `replicas`, which are checked here
 */
export function remoteStore(transport: Transport, options: RawOptions): ConnectableStore {
  const { timeout = '250ms', replicas = 1 } = options
  const timeoutMs = parseDuration(timeout, 'timeout')
  if (timeoutMs > LONGEST_TIMEOUT_MS) throw invalidOption('timeout', timeout, 'a duration of at most an hour')
  const shared = new SharedState(transport, timeoutMs, wholeNumber(replicas, 1, 1_000_000, 'replicas'))
  // The user's object leads to nothing else: logging it must not print the client and its password.
  return { kind: transport.kind, connect: (context) => new RemoteConnection(shared, context) }
}
