import {
  type Arbiter,
  type DeclaredRule,
  declaredRules,
  invalidOption,
  isRecord,
  type OpenRule,
  oneOf,
  optionAt,
  optionalBoolean,
  optionalName,
  optionError,
  parseRule,
  QUOTA_OPTIONS,
  type RawOptions,
  RULE_OPTIONS,
  readOptions,
  requireOneKey,
  ruleNamed,
  show,
} from '@weirkit/core/internal'
import { ClientKeys, type KeySource } from './client-keys.js'
import type { RequestReader } from './framework.js'
import type { Hook } from './options.js'
import { type Counts, Plan, type Term } from './plan.js'
import { dearerOf, type Price, parsePrice } from './price.js'
import { RouteTable } from './route-table.js'
import { lift, Visit } from './visit.js'

export const HTTP_RULE_OPTIONS: readonly string[] = [...RULE_OPTIONS, 'count']

const ROUTE_OPTIONS = [...HTTP_RULE_OPTIONS, 'rules', 'replace']
const NEED_A_LIMIT = [...QUOTA_OPTIONS, 'name', 'key', 'count', 'replace']
const HOOKS: readonly Hook[] = ['onRequest', 'preValidation', 'preHandler']

/** What rules take from the declaration around them. */
interface Inherited<Request> {
  readonly key: KeySource<Request>
  readonly counts: Counts<Request> | undefined
}

/** An adapter's rules and routes: it says what applies to a request, and knows nothing of responses. */
export class Rulebook<Request> {
  private readonly keys: ClientKeys<Request>
  private readonly inherited: Inherited<Request>
  /** Every rule so far: the app's, and those of each route. */
  private readonly terms: Term<Request>[] = []
  private readonly appWide: Plan<Request>
  private readonly table: RouteTable<Plan<Request>> | undefined
  readonly exempt: Plan<Request>

  constructor(
    options: RawOptions,
    private readonly reader: RequestReader<Request>,
    private readonly arbiter: Arbiter<Visit<Request>>,
  ) {
    const { cost = 1, hook = 'onRequest', routes } = options
    this.keys = new ClientKeys(reader, arbiter.warnings, options.ipv6Subnet)
    this.inherited = this.inherit(options, '', { key: this.keys.parse(undefined, 'key'), counts: undefined })
    const terms = declaredRules(options, '', arbiter.name, HTTP_RULE_OPTIONS).map((rule) =>
      this.openTerm(rule, this.inherited),
    )
    this.appWide = new Plan(arbiter.ledger, terms, parsePrice(cost, 'cost'), oneOf(hook, HOOKS, 'hook'))
    this.exempt = new Plan(arbiter.ledger, [], { upFront: 0 }, 'onRequest')

    if (routes !== undefined && !isRecord(routes)) {
      throw invalidOption('routes', routes, "an object, like { 'POST /upload': 10, 'GET /health': false }")
    }
    for (const [pattern, route] of Object.entries(routes ?? {})) {
      this.table ??= new RouteTable()
      this.table.add(pattern, this.declare(route, pattern, `routes[${show(pattern)}]`))
    }
  }

  visit(request: Request): Visit<Request> {
    return new Visit(request, this.reader.rawRequest(request), this.reader.address(request))
  }

  /** The plan that the route table gives a request. */
  planFor(visit: Visit<Request>): Plan<Request> {
    if (this.table === undefined) return this.appWide
    const { exact, loose } = this.table.match(visit.raw.method ?? 'GET', this.reader.path(visit.request))
    let plan = exact ?? this.appWide
    for (const entry of loose) if (!entry.exempt) plan = this.tighten(plan, entry)
    return plan
  }

  /** `plan` at another price. Naming a price on a route outweighs an exemption in the table. */
  reprice(plan: Plan<Request>, price: Price<Request>): Plan<Request> {
    const { terms, hook } = plan.exempt ? this.appWide : plan
    return new Plan(this.arbiter.ledger, terms, price, hook)
  }

  /** The key of a client, and the rules under which `reset` and `ban` act on it. */
  locate(who: unknown, name: string | undefined): [rules: OpenRule<Visit<Request>>[], key: string] {
    const { key, isAddress } = this.keys.ofClient(who)
    const all = this.terms.map(({ rule, origin }) => ({ rule, name: rule.name, key: origin }))
    const ceilings = all.flatMap(({ rule: { ceiling } }) =>
      ceiling ? [{ rule: ceiling.rule, name: ceiling.rule.name, key: undefined }] : [],
    )
    const named = name === undefined ? all : ruleNamed([...all, ...ceilings], name)
    if (isAddress)
      return [named.flatMap(({ rule }) => (rule.ceiling ? [rule, rule.ceiling.rule] : [rule])), key]

    const byId = named.filter((each) => each.key !== undefined)
    if (byId.length === 0) {
      const subject = name === undefined ? 'Every rule' : `Rule ${show(name)}`
      throw optionError(`${subject} is keyed by address, so has no client ${show(who)}. Pass { ip }.`)
    }
    if (name === undefined) requireOneKey(byId)
    return [byId.map(({ rule }) => rule), key]
  }

  /** Adds an entry that matches only loosely: its rules apply, and it can only raise the price. */
  private tighten(plan: Plan<Request>, entry: Plan<Request>): Plan<Request> {
    if (plan.exempt) return entry
    const added = entry.terms.filter(
      ({ rule }) => !plan.terms.some((term) => term.rule.spec.id === rule.spec.id),
    )
    // The later hook, as the entry's functions may need the body or the user.
    const hook = HOOKS[Math.max(HOOKS.indexOf(plan.hook), HOOKS.indexOf(entry.hook))]!
    return new Plan(this.arbiter.ledger, [...plan.terms, ...added], dearerOf(plan.price, entry.price), hook)
  }

  /** The plan of a route, in the table or outside it. `path` is the option's name, for errors. */
  declare(route: unknown, defaultName: string, path: string): Plan<Request> {
    if (route === false) return this.exempt
    if (typeof route === 'number' || typeof route === 'function') {
      return this.reprice(this.appWide, parsePrice(route, path))
    }
    if (!isRecord(route))
      throw invalidOption(path, route, 'false, a cost, or an object like { cost: 5 } or { limit: 10 }')

    const at = (option: string) => optionAt(path, option)
    const options = readOptions(
      route,
      this.reader.hasHooks ? [...ROUTE_OPTIONS, 'hook'] : ROUTE_OPTIONS,
      path,
    )
    const replace = optionalBoolean(options.replace, at('replace'))
    const price =
      options.cost === undefined ? this.appWide.price : parsePrice<Request>(options.cost, at('cost'))
    const hook = oneOf(options.hook ?? this.appWide.hook, HOOKS, at('hook'))
    const terms = this.openRouteTerms(options, optionalName(options.name, at('name')) ?? defaultName, path)
    const all = replace ? terms : [...this.appWide.terms, ...terms]
    return new Plan(this.arbiter.ledger, all, price, hook)
  }

  private openRouteTerms(options: RawOptions, name: string, path: string): Term<Request>[] {
    if (options.limit === undefined && options.rules === undefined) {
      const stray = NEED_A_LIMIT.find((option) => options[option] !== undefined && options[option] !== false)
      if (stray === undefined) return []
      throw optionError(
        `\`${optionAt(path, stray)}\` belongs to a rule, but the route has no \`limit\`. Add one: a route inherits only \`key\` and \`count\`.`,
      )
    }
    const inherited = this.inherit(options, path, this.inherited)
    return declaredRules(options, path, name, HTTP_RULE_OPTIONS).map((declared) => {
      if (declared.options.limit === undefined) {
        throw optionError(
          `\`${declared.path}\` has no \`limit\`. Add one: a route inherits only \`key\` and \`count\`.`,
        )
      }
      if (!options.replace && this.appWide.terms.some(({ rule }) => rule.name === declared.name)) {
        throw optionError(
          `\`${declared.path}\` has the name of an app-wide rule, ${show(declared.name)}. Give it another, or add \`replace: true\`.`,
        )
      }
      return this.openTerm(declared, inherited, declared.listed ? name : undefined)
    })
  }

  private inherit(options: RawOptions, path: string, outer: Inherited<Request>): Inherited<Request> {
    const { key, count } = options
    return {
      key: key === undefined ? outer.key : this.keys.parse(key, optionAt(path, 'key')),
      counts: count === undefined ? outer.counts : parseCount(count, optionAt(path, 'count')),
    }
  }

  private openTerm(declared: DeclaredRule, outer: Inherited<Request>, scope?: string): Term<Request> {
    const { options, path, listed } = declared
    const { key, counts } = listed ? this.inherit(options, path, outer) : outer
    const price =
      listed && options.cost !== undefined ? parsePrice<Request>(options.cost, `${path}.cost`) : undefined
    const forCore = {
      ...options,
      key: key.find,
      cost: price?.upFront,
      limit: lift(options.limit),
      burst: lift(options.burst),
    }
    const rule = this.arbiter.open(parseRule({ ...declared, options: forCore }), scope)
    if (key.ceiling) this.arbiter.addCeiling(rule, 'address', key.ceiling.factor, key.ceiling.find)
    const term = { rule, origin: key.origin, price, counts }
    this.terms.push(term)
    return term
  }
}

function parseCount<Request>(value: unknown, option: string): Counts<Request> | undefined {
  if (typeof value === 'function') return (request, response) => value(request, response)
  if (value === 'failures') return (_request, _response, status) => status >= 400
  if (value === 'successes') return (_request, _response, status) => status < 400
  if (value === 'all') return undefined
  throw invalidOption(
    option,
    value,
    "'all', 'failures', 'successes' or a function of the request and the response",
  )
}
