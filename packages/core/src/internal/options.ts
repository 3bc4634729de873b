// @internal How weirkit's packages check their options, and word their errors.

export type { SharedOptions } from '../create-limiter.js'
export { checkCost, isCost } from '../engine/amounts.js'
export { type Code, type CodedError, codedError, messageOf, show } from '../errors.js'
export { LIMITER_OPTIONS } from '../limiter/core.js'
export { RULE_ADVICE } from '../options/advice.js'
export {
  type Advice,
  invalidOption,
  isRecord,
  isWholeNumber,
  oneOf,
  optionAt,
  optionalBoolean,
  optionalFunction,
  optionalName,
  optionError,
  plainObject,
  type RawOptions,
  readOptions,
  wholeNumber,
} from '../options/checks.js'
export { parseDuration } from '../options/duration.js'
export { type DeclaredRule, declaredRules, parseCost, parseRule, RULE_OPTIONS } from '../rules/parse.js'
export type { NoQuota, Quota } from '../rules/rule.js'
export { ALGORITHMS } from '../rules/spec.js'
