import type { Decision } from '@weirkit/core'

export { RateLimit } from './decorator.js'
export { RateLimitException } from './exception.js'
export { RateLimitGuard } from './guard.js'
export { RateLimitModule } from './module.js'
export type { RateLimitAsyncOptions, RateLimitOptions } from './options.js'
export { RateLimiter } from './rate-limiter.js'

// Neither of these needs its framework to be installed: TypeScript skips the one that isn't.
declare global {
  namespace Express {
    interface Request {
      /** The decision of the last limiter that saw this request. */
      rateLimit: Decision
    }
  }
}

declare module 'fastify' {
  interface FastifyRequest {
    /** The decision of the last limiter that saw this request. */
    rateLimit: Decision
  }
}
