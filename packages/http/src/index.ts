// @internal What weirkit's adapters share. They are always released together with it, so it may
// change in any release, and it is not reachable through `weirkit`.
export { normaliseAddress } from './address.js'
export type * from './framework.js'
export * from './gate.js'
export { HEADER_NAMES } from './headers.js'
export type * from './options.js'
export * from './outcome.js'
export type { Plan } from './plan.js'
export { asError, type RateLimitError, type Refusal } from './refusal.js'
export { fillRoute } from './route-table.js'
export { Rulebook } from './rulebook.js'
export { Visit } from './visit.js'
