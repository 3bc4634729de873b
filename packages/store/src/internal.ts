// @internal What weirkit's own drivers share. It can't be reached through `weirkit`.
export { ROWS_PER_SWEEP, Sweeper } from './sweeper.js'
