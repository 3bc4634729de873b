// @internal What the HTTP layer and replay build a limiter from. Stores use `internal/stores`, and every
// package checks its options with `internal/options`. weirkit's packages are released together, so all
// three may change in any release. None can be reached through `weirkit`.
export { isReported, isTighter, LimiterDecision } from './decision.js'
export { amountOf, checkCost, MAX_LIMIT, UNIT, unitsOf } from './engine/amounts.js'
export type { Check } from './engine/check.js'
export { refillAt } from './engine/refill.js'
export type { SharedOptions } from './limiter.js'
export { LIMITER_OPTIONS, LimiterCore } from './limiter-core.js'
export type { Observer } from './observer.js'
export { type Health, Operations, operationsOf, refuseClientInPeek } from './operations.js'
export type { Overrides } from './overrides/override.js'
export type { CompiledRule } from './rules/compiled-rule.js'
export { keyOfDigest } from './rules/digests.js'
export type { Addresses, Client, Directory, Nested, Target } from './rules/directory.js'
export { type AnyId, isId, storedKey } from './rules/ids.js'
export { type DeclaredRule, declaredRules, parseRule, RULE_OPTIONS } from './rules/parse.js'
export { type Policy, requireOneKey, rulesNamed } from './rules/policy.js'
export type { NoQuota, Quota } from './rules/rule.js'
export type { RuleSpec } from './rules/spec.js'
export { watchBody } from './runtime/body-end.js'
export { andThen, ignore, isPromise, type MaybePromise } from './runtime/promises.js'
export { backgroundTimer, MAX_TIMER_MS, type Timer } from './runtime/timers.js'
export type { Warnings } from './runtime/warnings.js'
export { ON_WORKERS } from './runtime/workers.js'
export { AbortListeners } from './waiting/abort-listeners.js'
export { type LimiterParts, partsOf, type Waiting } from './waiting/acquire.js'
export {
  type AcquireOptions,
  parseMaxWait,
  parseMaxWaiting,
  parsePriority,
  parseSignal,
  WAITING_OPTIONS,
} from './waiting/options.js'
export { Scheduler } from './waiting/scheduler.js'
export { withWaitTimers } from './waiting/wait-timers.js'
export { Waiter } from './waiting/waiter.js'
