import { declaredRules, type LimiterCore } from '@weirkit/core/internal'
import {
  invalidOption,
  isRecord,
  oneOf,
  optionAt,
  optionalBoolean,
  optionalName,
  optionError,
  plainObject,
  type RawOptions,
  readOptions,
  show,
} from '@weirkit/core/internal/options'
import { HTTP_ADVICE, HTTP_RULE_OPTIONS, ROUTE_OPTIONS } from '../known-options.js'
import type { Hook } from '../options.js'
import type { RequestReader, Subject } from '../request.js'
import { higherOf, type RequestCost } from './cost.js'
import { RoutePolicy, type RouteRule } from './route-policy.js'
import type { Inherited, RouteRules } from './route-rules.js'
import { RouteTable } from './route-table.js'

/** The options of a route that mean nothing unless it has a limit. */
const NEED_A_LIMIT = ROUTE_OPTIONS.filter((option) => option !== 'cost')

/** Says which policy applies to a request: the app-wide one, or that of its route. */
export class RoutePolicies<Request> {
  readonly appWide: RoutePolicy<Request>
  readonly exempt: RoutePolicy<Request>
  private readonly hooks: readonly Hook[]
  private readonly inherited: Inherited<Request>
  private readonly table: RouteTable<RoutePolicy<Request>> | undefined
  /** The entries that start with `*` or a parameter, and so match under any base path. */
  private readonly catchAlls = new Set<RoutePolicy<Request>>()

  constructor(
    options: RawOptions,
    private readonly reader: RequestReader<Request>,
    private readonly rules: RouteRules<Request>,
    private readonly core: LimiterCore<Subject<Request>>,
  ) {
    const { cost = 1, hook = 'onRequest', routes = {} } = options
    this.hooks = reader.hooks ?? ['onRequest']
    this.inherited = rules.inherit(options, '')
    const own = declaredRules(options, '', core.name, HTTP_RULE_OPTIONS, HTTP_ADVICE).map((rule) =>
      rules.compile(rule, this.inherited),
    )
    this.appWide = new RoutePolicy(core, own, rules.cost(cost, 'cost'), oneOf(hook, this.hooks, 'hook'))
    this.exempt = new RoutePolicy(core, [], { upFront: 0 }, 'onRequest')

    const entries = plainObject(
      routes,
      'routes',
      "an object, like { 'POST /upload': 10, 'GET /health': false }",
    )
    for (const [pattern, route] of Object.entries(entries)) {
      this.table ??= new RouteTable()
      const policy = this.declare(route, pattern, `routes[${show(pattern)}]`)
      this.table.add(pattern, policy)
      if (/(^| )\/[*:]/.test(pattern)) this.catchAlls.add(policy)
    }
  }

  /** The policy that the route table gives a request. */
  policyFor(request: Request): RoutePolicy<Request> {
    if (this.table === undefined) return this.appWide
    const { exact, loose } = this.table.match(this.reader.method(request), this.reader.path(request))
    let policy = exact ?? this.appWide
    for (const entry of loose) if (!entry.exempt) policy = this.tighten(policy, entry)
    const otherPath = this.reader.otherPath?.(request)
    if (otherPath === undefined) return policy

    // A table written for the other path must not be ignored in silence, so it matches loosely.
    const other = this.table.match(this.reader.method(request), otherPath)
    for (const entry of [other.exact, ...other.loose]) {
      if (entry === undefined || entry.exempt || (exact !== undefined && this.catchAlls.has(entry))) continue
      policy = this.tighten(policy, entry)
    }
    return policy
  }

  /** `policy` at another cost. Naming a cost on a route outweighs an exemption in the table. */
  withCost(policy: RoutePolicy<Request>, cost: RequestCost<Request>): RoutePolicy<Request> {
    const { rules, hook } = policy.exempt ? this.appWide : policy
    return new RoutePolicy(this.core, rules, cost, hook)
  }

  /** Reads the argument of `limiter.cost(n)`. The result gives any policy that cost. */
  costOverride(value: unknown): (policy: RoutePolicy<Request>) => RoutePolicy<Request> {
    const cost = this.rules.cost(value, 'cost')
    const known = new WeakMap<RoutePolicy<Request>, RoutePolicy<Request>>()
    return (policy) => {
      if (!known.has(policy)) known.set(policy, this.withCost(policy, cost))
      return known.get(policy)!
    }
  }

  /** The policy of a route, in the table or outside it. `path` is the option's name, for errors. */
  declare(route: unknown, defaultName: string, path: string): RoutePolicy<Request> {
    const { appWide } = this
    if (route === false) return this.exempt
    if (typeof route === 'number' || typeof route === 'function')
      return this.withCost(appWide, this.rules.cost(route, path))
    if (!isRecord(route))
      throw invalidOption(path, route, 'false, a cost, or an object like { cost: 5 } or { limit: 10 }')

    const at = (option: string) => optionAt(path, option)
    const options = readOptions(
      route,
      this.reader.hooks ? [...ROUTE_OPTIONS, 'hook'] : ROUTE_OPTIONS,
      path,
      HTTP_ADVICE,
    )
    const replace = optionalBoolean(options.replace, at('replace'))
    const cost = options.cost === undefined ? appWide.cost : this.rules.cost(options.cost, at('cost'))
    const hook = oneOf(options.hook ?? appWide.hook, this.hooks, at('hook'))
    const own = this.ownRules(options, optionalName(options.name, at('name')) ?? defaultName, path)
    return new RoutePolicy(this.core, replace ? own : [...appWide.rules, ...own], cost, hook)
  }

  /** Adds an entry that matches only loosely: its rules apply, and it can only raise the cost. */
  tighten(policy: RoutePolicy<Request>, entry: RoutePolicy<Request>): RoutePolicy<Request> {
    if (policy.exempt) return entry
    const ids = policy.rules.map((rule) => rule.compiled.spec.id)
    const added = entry.rules.filter((rule) => !ids.includes(rule.compiled.spec.id))
    // It takes the later hook, because the entry's functions may need the body or the user.
    const hook = this.hooks.findLast((each) => each === policy.hook || each === entry.hook)!
    return new RoutePolicy(this.core, [...policy.rules, ...added], higherOf(policy.cost, entry.cost), hook)
  }

  private ownRules(options: RawOptions, name: string, path: string): RouteRule<Request>[] {
    const advice = 'Add one: a route inherits only `key` and `count`.'
    if (options.limit === undefined && options.rules === undefined) {
      const stray = NEED_A_LIMIT.find((option) => options[option] !== undefined && options[option] !== false)
      if (stray === undefined) return []
      throw optionError(
        `\`${optionAt(path, stray)}\` belongs to a rule, but the route has no \`limit\`. ${advice}`,
      )
    }
    const inherited = this.rules.inherit(options, path, this.inherited)
    return declaredRules(options, path, name, HTTP_RULE_OPTIONS, HTTP_ADVICE).map((declared) => {
      if (declared.options.limit === undefined)
        throw optionError(`\`${declared.path}\` has no \`limit\`. ${advice}`)
      if (!options.replace && this.appWide.rules.some((rule) => rule.compiled.name === declared.name)) {
        throw optionError(
          `\`${declared.path}\` has the name of an app-wide rule, ${show(declared.name)}. Give it another, or add \`replace: true\`.`,
        )
      }
      return this.rules.compile(declared, inherited, declared.listed ? name : undefined)
    })
  }
}
