// @internal How the adapters' controls and the dashboard find clients, watch them and change their limits.

export { type Health, Operations, operationsOf, refuseClientInPeek } from '../controls/controls.js'
export type { Observer } from '../limiter/observer.js'
export type { Overrides } from '../overrides/override.js'
export { keyOfDigest } from '../rules/digests.js'
export type { Addresses, Client, Directory, Nested, Target } from '../rules/directory.js'
export { requireOneKey, rulesNamed } from '../rules/policy.js'
