// @internal What `maxWait` in the adapters and `limitFetch` wait with.
export { AbortListeners } from '../waiting/abort-listeners.js'
export { type LimiterParts, partsOf, type Waiting } from '../waiting/acquire.js'
export {
  type AcquireOptions,
  parseMaxWait,
  parseMaxWaiting,
  parsePriority,
  parseSignal,
  WAITING_OPTIONS,
} from '../waiting/options.js'
export { Scheduler } from '../waiting/scheduler.js'
export { Waiter } from '../waiting/waiter.js'
