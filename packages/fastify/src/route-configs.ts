import type { RoutePolicies, RoutePolicy } from '@weirkit/http'
import type { FastifyRequest } from 'fastify'

type Method = string | readonly string[]

interface RouteConfig {
  readonly method?: Method
  readonly url?: string
  readonly rateLimit?: unknown
}

/** Turns each route's `config.rateLimit` into a policy, once. */
export class RouteConfigs {
  private readonly byConfig = new WeakMap<RouteConfig, RoutePolicy<FastifyRequest>>()
  private readonly seen: {
    name: string
    url: string
    declared: unknown
    policy: RoutePolicy<FastifyRequest>
  }[] = []

  constructor(private readonly policies: RoutePolicies<FastifyRequest>) {}

  policyOf(config: RouteConfig): RoutePolicy<FastifyRequest> | undefined {
    // A 404 handler may have a config too, with no method or URL.
    if (!this.byConfig.has(config))
      this.byConfig.set(config, this.find(config.method ?? [], config.url ?? '*', config.rateLimit))
    return this.byConfig.get(config)
  }

  read(method: Method, url: string, declared: unknown): void {
    if (declared !== undefined) this.find(method, url, declared)
  }

  private find(method: Method, url: string, declared: unknown): RoutePolicy<FastifyRequest> {
    // Fastify registers a `GET` again as `HEAD`, and a prefix's `/` with and without the slash.
    // Each such set is one declaration, so it has one budget.
    const path = url.replace(/(?<=.)\/$/, '')
    const name = `${method === 'HEAD' ? 'GET' : method} ${path}`.trim()
    const isSame = (other: (typeof this.seen)[number]) =>
      other.declared === declared &&
      (other.name === name || (method === 'HEAD' && other.url === path && /\bGET\b/.test(other.name)))
    const same = this.seen.find(isSame)
    if (same) return same.policy

    // Routes may differ only by a version or host constraint.
    const namesakes = this.seen.filter((other) => other.name === name).length
    const unique = namesakes === 0 ? name : `${name} (${namesakes + 1})`
    const policy = this.policies.declare(declared, unique, `${name}: config.rateLimit`)
    this.seen.push({ name, url: path, declared, policy })
    return policy
  }
}
