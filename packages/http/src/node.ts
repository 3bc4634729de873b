// @internal What the adapters of frameworks on `node:http` share.

export type { Action } from './action.js'
export type { RawRequest, RawResponse } from './connection/raw.js'
export { bodyLengthOf, meterBody } from './node/body-size.js'
export { CONTEXT, type Framework, type SendingFramework } from './node/framework.js'
export { NodeLimiter } from './node/limiter.js'
export { closeIfUpgradeFails } from './node/upgrade.js'
export type { PolicyOverride as CostOverride } from './routes/route-policy.js'
