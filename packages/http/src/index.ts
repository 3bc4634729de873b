// @internal What weirkit's adapters share, on any runtime. They are always released together with it, so
// it may change in any release, and it is not reachable through `weirkit`.
export type { RequestContext } from './context.js'
export { normaliseAddress } from './keys/address.js'
export { type KeySource, NO_ADDRESS } from './keys/client-keys.js'
export { HTTP_ADVICE, HTTP_OPTIONS, requireBuildCall } from './known-options.js'
export { HttpLimiter, type Result } from './limiter.js'
export type { Controls, Cost, Hook, HttpOptions, Route, Who } from './options.js'
export { declaredLength, pathsBelow, type RequestReader } from './request.js'
export { HEADER_NAMES } from './response/headers.js'
export type { Rejection } from './response/rejection.js'
export { asError, type BodyReply, type RateLimitError } from './response/responder.js'
export type { RoutePolicies } from './routes/route-policies.js'
export type { RoutePolicy } from './routes/route-policy.js'
