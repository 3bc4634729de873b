// @internal How weirkit's packages check their options, and word their errors.
export { isCost } from '../engine/amounts.js'
export { type Code, type CodedError, codedError, messageOf, show } from '../errors.js'
export { RULE_ADVICE } from '../options/advice.js'
export {
  type Advice,
  invalidOption,
  isRecord,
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
export { parseCost } from '../rules/parse.js'
export { ALGORITHMS } from '../rules/spec.js'
