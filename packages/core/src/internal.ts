// @internal What the HTTP layer builds a limiter from, and reads its decisions with. The core's other parts
// have their entries in `internal/`. weirkit's packages are released together, so any of these entries may
// change in any release. None can be reached through `weirkit`.

export { amountOf, MAX_AMOUNT, MAX_LIMIT, UNIT, unitsOf } from './engine/amounts.js'
export { type Answer, type Ask, type Check, refuses } from './engine/op.js'
export { refillAt } from './engine/refill.js'
export { LimiterCore } from './limiter/core.js'
export { isReported, isTighter, LimiterDecision } from './limiter/decision.js'
export { peekAgain, raiseCharges } from './limiter/recheck.js'
export { CompiledRule } from './rules/compiled-rule.js'
export { isId, storedKey } from './rules/ids.js'
export type { Policy } from './rules/policy.js'
