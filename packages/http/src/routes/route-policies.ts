import type { LimiterCore } from '@weirkit/core/internal'
import {
  declaredRules,
  invalidOption,
  isRecord,
  oneOf,
  optionAt,
  optionalBoolean,
  optionalName,
  optionError,
  parseDuration,
  plainObject,
  type RawOptions,
  readOptions,
  show,
} from '@weirkit/core/internal/options'
import { HTTP_ADVICE, HTTP_RULE_OPTIONS, ROUTE_OPTIONS } from '../known-options.js'
import type { RequestReader, Subject } from '../request.js'
import { higherOf, type RequestCost } from './cost.js'
import { overridingMethods } from './method-override.js'
import { isAtLeastAsStrict, RoutePolicy, type RouteRule } from './route-policy.js'
import type { Inherited, RouteRules } from './route-rules.js'
import { type Match, RouteTable } from './route-table.js'

/** The options of a route that mean nothing unless it has a limit. */
const NEED_A_LIMIT = ROUTE_OPTIONS.filter((option) => option !== 'cost' && option !== 'maxWait')

/** Says which policy applies to a request: the app-wide one, or that of its route. */
export class RoutePolicies<Request> {
  readonly appWide: RoutePolicy<Request>
  readonly exempt: RoutePolicy<Request>
  /** Whether the app uses `limiter.cost(n)`. */
  overridesCosts = false
  /** Whether `shadow: true` stands at the top, where users take it to cover routes too. */
  private readonly shadowsAppWide: boolean
  private readonly hooks: readonly string[]
  private readonly inherited: Inherited<Request>
  private readonly table: RouteTable<RoutePolicy<Request>> | undefined

  constructor(
    options: RawOptions,
    private readonly reader: RequestReader<Request>,
    private readonly rules: RouteRules<Request>,
    private readonly core: LimiterCore<Subject<Request>>,
  ) {
    this.hooks = reader.hooks ?? ['only']
    const firstHook = this.hooks[0]!
    const { cost = 1, hook = firstHook, maxWait = 0, routes = {} } = options
    this.shadowsAppWide = options.shadow === true
    this.inherited = rules.inherit(options, '')
    const own = declaredRules(options, '', core.name, HTTP_RULE_OPTIONS, HTTP_ADVICE).map((rule) =>
      rules.compile(rule, this.inherited),
    )
    this.appWide = new RoutePolicy(
      core,
      own,
      rules.cost(cost, 'cost'),
      oneOf(hook, this.hooks, 'hook'),
      this.maxWaitMsOf(maxWait, 'maxWait'),
    )
    this.exempt = new RoutePolicy(core, [], { upFront: 0 }, firstHook, 0)

    const entries = plainObject(
      routes,
      'routes',
      "an object, like { 'POST /upload': 10, 'GET /health': false }",
    )
    for (const [pattern, route] of Object.entries(entries)) {
      this.table ??= new RouteTable()
      const policy = this.declare(route, pattern, `routes[${show(pattern)}]`)
      this.table.add(pattern, policy)
    }
  }

  /** The policy that the route table gives a request. */
  policyFor(request: Request): RoutePolicy<Request> {
    if (this.table === undefined) return this.appWide
    const method = this.reader.method(request)
    let policy = this.policyUnder(method, request, this.table)
    if (method === 'GET' || method === 'HEAD') return policy
    // Middleware after the limiter may yet change the method, so the request gets the worse of both readings.
    for (const other of overridingMethods(request, this.reader)) {
      // It keeps its hook, or a client could put the decision off until after a failed login.
      policy = this.tighten(policy, this.policyUnder(other, request, this.table), policy.hook)
    }
    return policy
  }

  private policyUnder(
    method: string,
    request: Request,
    table: RouteTable<RoutePolicy<Request>>,
  ): RoutePolicy<Request> {
    let match = table.match(method, this.reader.path(request))
    const others = this.reader.otherPaths?.(request)
    if (others !== undefined) {
      // An entry like '/:tenant/*' fits nearly any path, so it may not come back to overrule a better one.
      const needsLiteral = this.reader.otherPathMatches === 'loosely' && match.exact !== undefined
      for (const path of others) match = this.combine(match, table.match(method, path, needsLiteral))
    }
    let policy = match.exact ?? this.appWide
    for (const entry of match.loose) policy = this.tighten(policy, entry)
    return policy
  }

  /** Combines the match of a request's path with that of another spelling of it. */
  private combine(
    usual: Match<RoutePolicy<Request>>,
    other: Match<RoutePolicy<Request>>,
  ): Match<RoutePolicy<Request>> {
    const specificity = ({ exact, literals }: typeof usual) => (exact === undefined ? -1 : literals)
    const { otherPathMatches } = this.reader
    if (otherPathMatches !== undefined) {
      const otherWins = otherPathMatches === 'exactly' && specificity(other) > Math.max(specificity(usual), 0)
      const [best, rest] = otherWins ? [other, usual] : [usual, other]
      // The entry that lost still applies loosely, unless it is a catch-all like '/*', which matches any path.
      const rival =
        rest.exact === undefined || (rest.literals === 0 && best.exact !== undefined) ? [] : [rest.exact]
      return { exact: best.exact, literals: best.literals, loose: [...best.loose, ...rest.loose, ...rival] }
    }
    if (specificity(other) > 0 && specificity(usual) <= 0) {
      this.core.warnings.once(
        'WEIRKIT_ROUTE_BELOW_MOUNT',
        "An entry of `routes` was not applied to a request that it matches only below the limiter's mount or prefix. Write patterns from the app's root, such as '/api/login' and not '/login'.",
      )
    }
    return usual
  }

  /** `policy` at another cost. Naming a cost on a route outweighs an exemption in the table. */
  withCost(
    policy: RoutePolicy<Request>,
    cost: RequestCost<Request>,
    newMaxWaitMs?: number,
  ): RoutePolicy<Request> {
    const isExempt = policy.exempt || policy.listedExempt
    const { rules, hook, maxWaitMs } = isExempt ? this.tighten(this.appWide, policy) : policy
    return new RoutePolicy(this.core, rules, cost, hook, newMaxWaitMs ?? maxWaitMs)
  }

  /** Reads the argument of `limiter.cost(n)`. The result gives any policy that cost. */
  costOverride(value: unknown): (policy: RoutePolicy<Request>) => RoutePolicy<Request> {
    const cost = this.rules.cost(value, 'cost')
    this.overridesCosts = true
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
    if (this.shadowsAppWide && own.some((rule) => !rule.compiled.shadow)) {
      this.core.warnings.once(
        'WEIRKIT_PARTIAL_SHADOW',
        `\`shadow: true\` covers only the app-wide rule, so \`${path}\` still refuses. For a dry run of the whole policy, write \`mode: 'shadow'\`.`,
      )
    }
    const maxWaitMs = this.maxWaitMsOf(options.maxWait ?? appWide.maxWaitMs, at('maxWait'))
    return new RoutePolicy(this.core, replace ? own : [...appWide.rules, ...own], cost, hook, maxWaitMs)
  }

  private maxWaitMsOf(value: unknown, option: string): number {
    const maxWaitMs = parseDuration(value, option, 0)
    return this.core.mode === 'enforce' && !this.reader.neverHolds ? maxWaitMs : 0
  }

  /** Adds an entry that matches only loosely: its rules apply, and it can only raise the cost. */
  tighten(
    policy: RoutePolicy<Request>,
    entry: RoutePolicy<Request>,
    fixedHook?: string,
  ): RoutePolicy<Request> {
    if (entry.exempt || entry === policy) return policy
    if (policy.exempt) {
      const { rules, cost, hook, maxWaitMs } = entry
      const replaces = this.appWide.rules.some((rule) => !rules.includes(rule))
      return replaces ? new RoutePolicy(this.core, rules, cost, hook, maxWaitMs, true) : entry
    }
    // Two routes may share a count by name, and a call can check that count only once.
    const rules = new Map(policy.rules.map((rule) => [rule.compiled.spec.id, rule]))
    for (const rule of entry.rules) {
      const { id } = rule.compiled.spec
      rules.set(id, this.stricterOf(rules.get(id) ?? rule, rule))
    }
    // It takes the later hook, because the entry's functions may need the body or the user.
    const hook = fixedHook ?? this.hooks.findLast((each) => each === policy.hook || each === entry.hook)!
    return new RoutePolicy(
      this.core,
      [...rules.values()],
      higherOf(policy.cost, entry.cost),
      hook,
      Math.min(policy.maxWaitMs, entry.maxWaitMs),
      policy.listedExempt,
    )
  }

  /** Of two rules with one count. A client picks `other`, so it wins only if it is surely the stricter. */
  private stricterOf(matched: RouteRule<Request>, other: RouteRule<Request>): RouteRule<Request> {
    if (isAtLeastAsStrict(matched, other)) return matched
    if (isAtLeastAsStrict(other, matched)) return other
    this.core.warnings.once(
      'WEIRKIT_ROUTES_DIFFER',
      `A request could be for either of two routes that share the budget ${show(matched.compiled.name)}, and neither is plainly the stricter, so only the one that it is spelt as was applied. Give them the same options but for a fixed \`limit\`, or different names.`,
    )
    return matched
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
