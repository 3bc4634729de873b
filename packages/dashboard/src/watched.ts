import { type Admin, adminOf, invalidOption } from '@weirkit/core/internal'
import { Traffic } from './traffic/traffic.js'

/** A limiter on a dashboard. */
export interface Watched {
  readonly admin: Admin
  readonly traffic: Traffic
}

/** An observer is never removed, so dashboards of one limiter share one, as after a hot reload. */
const traffics = new WeakMap<Admin, Traffic>()

/** Checks the `limiters` option, and starts to count their traffic. */
export function watch(limiters: unknown): Watched[] {
  if (!Array.isArray(limiters) || limiters.length === 0) {
    throw invalidOption('limiters', limiters, 'a list of one or more limiters')
  }
  const all = Array.from(limiters, (limiter, index) => {
    const admin = adminOf(limiter)
    if (admin !== undefined) return admin
    const expected =
      "weirkit's middleware, Fastify's `app.rateLimit`, Nest's `RateLimiter` or what `createLimiter` returns"
    throw invalidOption(`limiters[${index}]`, limiter, expected)
  })
  return all.map((admin) => ({ admin, traffic: traffics.get(admin) ?? observe(admin) }))
}

function observe(admin: Admin): Traffic {
  const traffic = new Traffic(admin.core.clock())
  admin.core.observe(traffic)
  traffics.set(admin, traffic)
  return traffic
}
