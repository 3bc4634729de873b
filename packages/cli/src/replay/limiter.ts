// The only file that knows how the library makes a decision. The rest of the command sees plain data.
import {
  Arbiter,
  type CodedError,
  isId,
  isPromise,
  MemoryStore,
  type OpenRule,
  optionalFunction,
  type RawOptions,
  Ruling,
} from '@weirkit/core/internal'
import {
  ClientKeys,
  type KeySource,
  NO_ADDRESS,
  type Plan,
  type RawRequest,
  type RequestReader,
  Rulebook,
  settleOutcome,
  type Visit,
} from '@weirkit/http'
import { NO_STATUS } from '../logs/entry.js'
import { DAY_MS } from '../logs/times.js'
import type { LoggedRequest } from './logged-request.js'
import { clientKeyOf } from './policy.js'
import type { RuleSummary } from './report.js'

/** nginx's status for a client that left before its answer. */
const CLIENT_LEFT = 499
const DAYS_IN = { day: 1, week: 7, month: 31 }

type Context = Visit<LoggedRequest>
type Route = Plan<LoggedRequest>

/** One object for each rule, so that two rules of the same name can be told apart. */
export interface RuleIdentity {
  readonly name: string
  readonly shadow: boolean
}

/** What one rule made of a request. */
export interface RuleResult {
  readonly rule: RuleIdentity
  readonly key: string
  /** What the request asked of the rule, where `UNIT` is a cost of 1. */
  readonly amount: number
  /** Also true where a shadow rule would have refused. */
  readonly refused: boolean
}

/** What the policy made of a request. */
export interface ReplayDecision {
  /** The key that the report counts the request under, such as `ip:203.0.113.7` or `id:alice`. */
  readonly client: string
  /** Its route is exempt, or `skip` let it through. */
  readonly exempt: boolean
  readonly refused: boolean
  readonly delayMs: number
  readonly rules: readonly RuleResult[]
  /** It was counted in the budget that all requests without a usable address share. */
  readonly lacksAddress: boolean
  /** Whether its cost depends on the response's status, and on the size of its body. */
  readonly usesStatus: boolean
  readonly usesBodySize: boolean
}

const LOGGED_REQUESTS: RequestReader<LoggedRequest> = {
  // So that a config written for Fastify, with its `hook` option, is accepted.
  hasHooks: true,
  proxyAdvice: 'give --trust-proxy',
  // Rules read only the method and the headers of a raw request.
  rawRequest: (request) => request as unknown as RawRequest,
  address: (request) => request.ip,
  // The log reader has already applied --trust-proxy, and the report has its own warning about proxies.
  trustsProxy: () => true,
  path: (request) => request.path,
}

/** One policy's limiter, put together as an adapter does it, with a store of its own and the log's clock. */
export class ReplayLimiter {
  readonly warnings: CodedError[] = []
  private now = 0
  private readonly store: MemoryStore
  private readonly arbiter: Arbiter<Context>
  private readonly rulebook: Rulebook<LoggedRequest>
  private readonly clients: KeySource<LoggedRequest>
  private readonly addresses: KeySource<LoggedRequest>
  private readonly skip: ((request: LoggedRequest) => unknown) | undefined

  /** Throws for a mistake in the policy, as an adapter would. */
  constructor(policy: RawOptions, maxKeys: number) {
    this.store = new MemoryStore(maxKeys)
    const onWarning = (warning: CodedError) => void this.warnings.push(warning)
    const options = { name: policy.name, store: this.store, clock: () => this.now, onWarning }
    this.arbiter = Arbiter.build(options, (arbiter: Arbiter<Context>) => arbiter)
    this.rulebook = new Rulebook(policy, LOGGED_REQUESTS, this.arbiter)
    const keys = new ClientKeys(LOGGED_REQUESTS, this.arbiter.warnings, policy.ipv6Subnet)
    this.clients = keys.parse(clientKeyOf(policy), 'key')
    this.addresses = keys.parse('ip', 'key')
    this.skip = optionalFunction(policy.skip, 'skip')
  }

  /** The app-wide rules, in the order they were declared. */
  get rules(): { identity: RuleIdentity; summary: RuleSummary }[] {
    const { terms } = this.rulebook.reprice(this.rulebook.exempt, { upFront: 1 })
    return terms.map(({ rule }) => ({ identity: rule.spec, summary: summarise(rule) }))
  }

  get storedKeys(): number {
    return this.store.size
  }

  /** Returns a promise only if a function of the policy did. It must settle before the next call. */
  decide(request: LoggedRequest, at: number): ReplayDecision | Promise<ReplayDecision> {
    this.now = at
    const context = this.rulebook.visit(request)
    const route = this.rulebook.planFor(context)
    return andThen(route.exempt || this.skip?.(request), (skipped) =>
      andThen(skipped ? undefined : this.arbiter.decide(route.policy, context, undefined, false), (ruling) =>
        andThen(this.keyOf(context, ruling === undefined), (key) => this.finish(context, route, ruling, key)),
      ),
    )
  }

  clearStore(): void {
    const { table } = this.store
    while (table.size > 0) table.remove(table.size - 1)
  }

  close(): Promise<void> {
    return this.arbiter.close()
  }

  /** An adapter never calls a `key` function for an exempt request, so here it is allowed to fail on one. */
  private keyOf(context: Context, exempt: boolean): unknown {
    if (!exempt) return this.clients.find(context)
    try {
      const key = this.clients.find(context)
      return isPromise(key) ? key.then(undefined, () => false) : key
    } catch {
      return false
    }
  }

  private finish(context: Context, route: Route, ruling: Ruling | undefined, key: unknown): ReplayDecision {
    if (route.hasOutcome && ruling?.allowed) {
      const logged = context.request.loggedStatus
      const status = logged === NO_STATUS || logged === CLIENT_LEFT ? undefined : logged
      const outcome = { response: { status, statusCode: status }, status, bodyBytes: undefined }
      settleOutcome(ruling, route, context, outcome, this.arbiter.warnings)
    }
    const client = (isId(key) ? key : this.addresses.find(context)) as string
    return {
      client,
      exempt: ruling === undefined,
      refused: ruling?.allowed === false,
      delayMs: ruling?.allowed ? ruling.delayMs : 0,
      rules: (ruling === undefined ? [] : Ruling.checksOf(ruling)).map((check) => ({
        rule: check.rule.spec,
        key: check.key,
        amount: check.charged,
        refused: check.reason !== undefined,
      })),
      lacksAddress: client === NO_ADDRESS,
      usesStatus: route.hasOutcome,
      usesBodySize: route.pricesBody,
    }
  }
}

/** Goes on at once unless `value` is a promise. Awaiting each step of every request would slow a replay down. */
function andThen<T, R>(value: T | PromiseLike<T>, next: (value: T) => R | Promise<R>): R | Promise<R> {
  return isPromise(value) ? Promise.resolve(value as PromiseLike<T>).then(next) : next(value as T)
}

function summarise({ name, spec, limit, burst, shadow }: OpenRule): RuleSummary {
  const amount = (value: unknown) => (Number.isFinite(value) ? (value as number) : null)
  const isCalendar = spec.kind === 'calendar'
  return {
    name,
    algorithm: spec.kind,
    limit: amount(limit),
    windowMs: isCalendar ? DAYS_IN[spec.period] * DAY_MS : spec.windowMs,
    ...(isCalendar && { period: spec.period }),
    ...(burst !== undefined && { burst: amount(burst) }),
    shadow,
  }
}
