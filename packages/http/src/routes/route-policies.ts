import { type LimiterCore, plainObject, type RawOptions, show } from '@weirkit/core/internal'
import type { RequestReader, Subject } from '../request.js'
import type { RequestCost } from './cost.js'
import { overridingMethods } from './method-override.js'
import { RouteDeclarations } from './route-declarations.js'
import { type PolicyOverride, RoutePolicy, type RouteRule } from './route-policy.js'
import type { RouteRules } from './route-rules.js'
import { RouteTable } from './route-table.js'
import { tightened } from './tighten.js'

/** Says which policy applies to a request: the app-wide one, or that of its route. */
export class RoutePolicies<Request> {
  readonly appWide: RoutePolicy<Request>
  readonly exempt: RoutePolicy<Request>
  private readonly declarations: RouteDeclarations<Request>
  private readonly table: RouteTable<RoutePolicy<Request>> | undefined
  /** Tightened policies, by policy and entry. Under a mount, every request to a route needs the same one. */
  private readonly tighter = new WeakMap<RoutePolicy<Request>, WeakMap<object, RoutePolicy<Request>>>()

  constructor(
    options: RawOptions,
    private readonly reader: RequestReader<Request>,
    private readonly rules: RouteRules<Request>,
    private readonly core: LimiterCore<Subject<Request>>,
  ) {
    this.declarations = new RouteDeclarations(options, reader, rules, core)
    this.appWide = this.declarations.appWide
    this.exempt = this.declarations.exempt

    const { routes = {} } = options
    const entries = plainObject(
      routes,
      'routes',
      "an object, like { 'POST /upload': 10, 'GET /health': false }",
    )
    for (const [pattern, route] of Object.entries(entries)) {
      this.table ??= new RouteTable()
      this.table.add(pattern, this.declare(route, pattern, `routes[${show(pattern)}]`))
    }
  }

  /** The policy of a route, in the table or outside it. `path` is the option's name, for errors. */
  declare(route: unknown, defaultName: string, path: string): RoutePolicy<Request> {
    return this.declarations.read(route, defaultName, path)
  }

  /**
   * The policy that the route table gives a request.
   *
   * @param soFar its policy, if it has met this limiter before. That comes back unless a new mount tightens it.
   */
  policyFor(request: Request, soFar?: RoutePolicy<Request>): RoutePolicy<Request> {
    const { table, reader } = this
    if (table === undefined) return soFar ?? this.appWide
    const method = reader.method(request)
    const path = reader.path(request)
    const otherPaths = reader.otherPaths?.(request)
    const match = table.match(method, path, otherPaths)
    let policy = soFar ?? match.exact ?? this.appWide
    for (const entry of match.loose) policy = this.tighten(policy, entry)
    if (method === 'GET' || method === 'HEAD') return policy

    // Middleware after the limiter may yet change the method, so the request gets the worse of both readings.
    for (const other of overridingMethods(request, reader)) {
      const { exact = this.appWide, loose } = table.match(other, path, otherPaths)
      // It keeps its hook, or a client could put the decision off until after a failed login.
      for (const entry of [exact, ...loose]) policy = this.tighten(policy, entry, policy.hook)
    }
    return policy
  }

  /**
   * Adds an entry that matches only loosely: its rules apply, and it can only raise the cost.
   *
   * @param hook by default the later of the two, because the entry's functions may need the body or the user
   */
  tighten(
    policy: RoutePolicy<Request>,
    entry: RoutePolicy<Request>,
    hook: string = this.declarations.hooks.findLast((each) => each === policy.hook || each === entry.hook)!,
  ): RoutePolicy<Request> {
    if (entry.exempt || entry === policy || policy.looseEntries.includes(entry)) return policy
    const known = this.tighter.get(policy)?.get(entry)
    if (known?.hook === hook) return known
    const tighter = tightened(this.core, policy, entry, hook)
    // Only pairs are kept. Clients could make longer chains in more orders than there is memory for.
    if (policy.looseEntries.length === 0)
      this.tighter.set(policy, (this.tighter.get(policy) ?? new WeakMap()).set(entry, tighter))
    return tighter
  }

  /** `policy` at another cost. Naming a cost on a route outweighs an exemption in the table. */
  withCost(
    policy: RoutePolicy<Request>,
    cost: RequestCost<Request>,
    newMaxWaitMs?: number,
  ): RoutePolicy<Request> {
    const isExempt = policy.exempt || policy.listedExempt
    const { rules, hook, maxWaitMs } = isExempt ? this.tighten(this.appWide, policy) : policy
    return new RoutePolicy(
      this.core,
      rules,
      cost,
      hook,
      newMaxWaitMs ?? maxWaitMs,
      false,
      policy.looseEntries,
    )
  }

  /** Whether any rule that has been declared has a `count`. */
  get countsOutcomes(): boolean {
    return this.rules.all.some((rule) => rule.count !== undefined)
  }

  /** `policy` for a call that can fail under a status of success, as a GraphQL field does. */
  failingIf(policy: RoutePolicy<Request>, hasFailed: () => boolean): RoutePolicy<Request> {
    const rules = policy.rules.map((rule): RouteRule<Request> => {
      const { count } = rule
      if (count === undefined) return rule
      return {
        ...rule,
        count: (request, response, status) => count(request, response, hasFailed() ? 500 : status),
      }
    })
    return new RoutePolicy(this.core, rules, policy.cost, policy.hook, policy.maxWaitMs)
  }

  /** Reads the argument of `limiter.cost(n)`. The result gives any policy that cost. */
  costOverride(value: unknown): PolicyOverride<Request> {
    const cost = this.rules.cost(value, 'cost')
    const known = new WeakMap<RoutePolicy<Request>, RoutePolicy<Request>>()
    return (policy) => {
      if (!known.has(policy)) known.set(policy, this.withCost(policy, cost))
      return known.get(policy)!
    }
  }
}
