import { type Operations, operationsOf } from '@weirkit/core/internal/operations'
import { invalidOption } from '@weirkit/core/internal/options'
import { Traffic } from './traffic/traffic.js'

/** A limiter on a dashboard. */
export interface Watched {
  readonly operations: Operations
  readonly traffic: Traffic
}

/** An observer is never removed, so dashboards of one limiter share one, as after a hot reload. */
const traffics = new WeakMap<Operations, Traffic>()

/** Checks the `limiters` option, and starts to count their traffic. */
export function watch(limiters: unknown): Watched[] {
  if (!Array.isArray(limiters) || limiters.length === 0) {
    throw invalidOption('limiters', limiters, 'a list of one or more limiters')
  }
  const all = Array.from(limiters, (limiter, index) => {
    const operations = operationsOf(limiter)
    if (operations !== undefined) return operations
    const expected =
      "weirkit's middleware, Fastify's `app.rateLimit`, Nest's `RateLimiter` or what `createLimiter` returns"
    throw invalidOption(`limiters[${index}]`, limiter, expected)
  })
  return all.map((operations) => ({ operations, traffic: traffics.get(operations) ?? observe(operations) }))
}

function observe(operations: Operations): Traffic {
  const traffic = new Traffic(operations.core.clock())
  operations.core.observe(traffic)
  traffics.set(operations, traffic)
  return traffic
}
