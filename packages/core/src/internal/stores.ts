// @internal What a store is built from.
export { calendarPeriods } from '../engine/algorithms/calendar.js'
export { SLOT_RETRY_MS } from '../engine/algorithms/concurrency.js'
export { MAX_ENTRIES_READ } from '../engine/algorithms/sliding-log.js'
export { apply, banForgottenAt, LADDER_MEMORY_MS } from '../engine/apply.js'
export { BANNED, EXHAUSTED, EXPIRED, evictionRank, REFUSED, warnStoreFull } from '../engine/eviction.js'
export {
  type AdjustOp,
  adjustOp,
  type DecideOp,
  isRefusal,
  keysOf,
  type Op,
  onlyReads,
  type Result,
} from '../engine/op.js'
export { State } from '../engine/state.js'
export { hashKey, randomSeed, SEED_LENGTH } from '../memory/hash.js'
export { type MemoryConnection, MemoryStore } from '../memory/store.js'
export { type Edit, OverrideCopy, type OverrideSource } from '../overrides/copy.js'
export { PAGE_COUNT, type Page } from '../overrides/format.js'
export { digestIn, hashedKey } from '../rules/digests.js'
export { digestOf, escapeName } from '../rules/ids.js'
export type { RuleSpec } from '../rules/spec.js'
export type { ConnectableStore, Place, StoreConnection, StoreContext } from '../store.js'
