// @internal What weirkit's own drivers share. It can't be reached through `weirkit`.
export { SetUpError } from '@weirkit/remote'
export type { Snapshot } from './attempt.js'
export { storeOnDriver } from './define-store.js'
export { GaveWay, LOCK_WAITS_PER_TIMEOUT, type RowLocks } from './locked-rows.js'
export { type KeyGroup, type Look, MAX_ROWS_LOOKED_AT } from './look.js'
export { IS_OURS, ROWS_PER_SWEEP, Sweeper } from './sweeper.js'
export { type Column, checkShape, type Shape } from './table-shape.js'
