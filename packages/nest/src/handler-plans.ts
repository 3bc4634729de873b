import type { Type } from '@nestjs/common'
import { MetadataScanner, type ModulesContainer } from '@nestjs/core'
import { codedError, isRecord } from '@weirkit/core/internal'
import type { Plan, Rulebook } from '@weirkit/http'
import { type Declaration, declarationOn } from './decorator.js'

/** Turns each `@RateLimit` into a plan, once for each class that has or inherits it. */
export class HandlerPlans {
  private readonly plans = new Map<Type, Map<Declaration, Plan<object>>>()
  private readonly defaultNames = new Set<string>()

  constructor(private readonly rulebook: Rulebook<object>) {}

  /** Reads every decorator now, so that mistakes throw at start-up and `ban` knows all the rules. */
  readAll(modules: ModulesContainer): void {
    const scanner = new MetadataScanner()
    for (const { controllers, providers } of modules.values()) {
      for (const { metatype, inject } of [...controllers.values(), ...providers.values()]) {
        // The `metatype` of a provider with `inject` is its factory.
        if (inject || !metatype?.prototype) continue
        const host = metatype as Type
        this.planOf(host, declarationOn(host))
        for (const method of scanner.getAllMethodNames(host.prototype)) {
          this.planOf(host, declarationOn(host.prototype[method]))
        }
      }
    }
  }

  /** `undefined` if neither the handler nor its class is decorated. */
  find(host: Type, handler: object): Plan<object> | undefined {
    return this.planOf(host, declarationOn(handler) ?? declarationOn(host))
  }

  private planOf(host: Type, declaration: Declaration | undefined): Plan<object> | undefined {
    if (declaration === undefined) return undefined
    if (!this.plans.has(host)) this.plans.set(host, new Map())
    const plans = this.plans.get(host)!
    if (!plans.has(declaration)) plans.set(declaration, this.declare(host, declaration))
    return plans.get(declaration)
  }

  private declare(host: Type, { route, method }: Declaration): Plan<object> {
    const name = method === undefined ? host.name : `${host.name}.${method}`
    const plan = this.rulebook.declare(route, name, `${name}: @RateLimit`)
    if (isRecord(route) && (route.limit !== undefined || route.rules !== undefined)) {
      if (route.name === undefined) this.claim(name)
      return plan
    }
    // A price on a handler must not lift its controller's limit.
    const outer = method === undefined || plan.exempt ? undefined : this.planOf(host, declarationOn(host))
    return outer === undefined ? plan : this.rulebook.reprice(outer, plan.price)
  }

  private claim(name: string): void {
    if (this.defaultNames.has(name)) {
      throw codedError(
        'WEIRKIT_NAME_REQUIRED',
        `Two classes of one name have a limit on ${name}, and would share a budget. Give either @RateLimit a \`name\`; to share on purpose, give both the same.`,
      )
    }
    this.defaultNames.add(name)
  }
}
