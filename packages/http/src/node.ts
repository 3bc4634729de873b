// @internal What the adapters of frameworks on `node:http` share.

export type { Action } from './action.js'
export type { RawRequest, RawResponse } from './connection/raw.js'
export { bodyLengthOf, meterBody } from './node/body-size.js'
export { EarlyAnswers } from './node/early-answers.js'
export { CONTEXT, type Framework, type SendingFramework } from './node/framework.js'
export { handlerEndOf } from './node/handler-end.js'
export { NodeLimiter } from './node/limiter.js'
export { closeIfUpgradeFails } from './node/upgrade.js'
export type { PolicyOverride as CostOverride } from './routes/route-policy.js'
