// @internal What a store is built from.
export { calendarPeriods } from '../engine/algorithms/calendar.js'
export { SLOT_RETRY_MS } from '../engine/algorithms/concurrency.js'
export { MAX_ENTRIES_READ } from '../engine/algorithms/sliding-log.js'
export {
  type Adjustment,
  blankCopy,
  copyAnswer,
  type KeyStatus,
  type Reason,
} from '../engine/check.js'
export { BANNED, EXHAUSTED, EXPIRED, evictionRank, warnStoreFull } from '../engine/eviction.js'
export { State } from '../engine/state.js'
export {
  applyWrite,
  EMPTY_INDEX,
  INDEX_PREFIX,
  type PageReply,
  type PageRequest,
  STAMP_LENGTH,
} from '../overrides/format.js'
export { hashOf } from '../rules/digests.js'
export { digestOf, escapeName } from '../rules/ids.js'
export type { AlgorithmName, RuleSpec } from '../rules/spec.js'
export { hashKey, randomSeed, SEED_LENGTH } from '../stores/memory/hash.js'
export type { MemoryConnection, MemoryStore } from '../stores/memory/store.js'
export { remoteStore } from '../stores/remote/remote-store.js'
export type {
  Batch,
  Command,
  DecideCommand,
  LeaseCommand,
  OverridesCommand,
  Transport,
} from '../stores/remote/transport.js'
export type { ConnectableStore, StoreConnection, StoreContext } from '../stores/store.js'

import {
  adjust,
  ban,
  banForgottenAt,
  decide,
  inspect,
  LADDER_MEMORY_MS,
  unban,
} from '../engine/transitions.js'

export const engine: {
  decide: typeof decide
  adjust: typeof adjust
  ban: typeof ban
  unban: typeof unban
  inspect: typeof inspect
  banForgottenAt: typeof banForgottenAt
  LADDER_MEMORY_MS: number
} = { decide, adjust, ban, unban, inspect, banForgottenAt, LADDER_MEMORY_MS }
