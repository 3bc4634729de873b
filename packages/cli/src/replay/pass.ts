import { memoryStore } from '@weirkit/core'
import {
  Arbiter,
  type CodedError,
  codedError,
  isId,
  isPromise,
  messageOf,
  type OpenRule,
  optionalFunction,
  type RawOptions,
  type Ruling,
} from '@weirkit/core/internal'
import { ClientKeys, type KeySource, type Plan, Rulebook, settleOutcome, type Visit } from '@weirkit/http'
import { NO_STATUS } from '../logs/entry.js'
import { LOG_READER, type LoggedRequest } from './logged-request.js'
import { clientKeyOf } from './policy.js'
import { requestOf, type Traffic } from './traffic.js'

/** nginx's status for a client that left before its answer. */
const CLIENT_LEFT = 499
const REQUESTS_PER_REPORT = 0x4000

type LogVisit = Visit<LoggedRequest>
type LogPlan = Plan<LoggedRequest>

export interface Observer {
  /** @param ruling `undefined` for a request that is exempt or skipped */
  onRequest(
    at: number,
    client: string,
    request: LoggedRequest,
    plan: LogPlan,
    ruling: Ruling | undefined,
  ): void
}

/** One policy's limiter, put together as an adapter does it, with a store of its own and the log's clock. */
export class Pass {
  readonly warnings: CodedError[] = []
  /** Whether the store ever had to forget a key to make room. */
  filled = false
  private now = 0
  private readonly store: { readonly size: number }
  private readonly arbiter: Arbiter<LogVisit>
  private readonly rulebook: Rulebook<LoggedRequest>
  private readonly clients: KeySource<LoggedRequest>
  private readonly addresses: KeySource<LoggedRequest>
  private readonly skip: ((request: LoggedRequest) => unknown) | undefined

  /** Throws for a mistake in the policy, as an adapter would. */
  constructor(
    policy: RawOptions,
    private readonly maxKeys: number,
  ) {
    this.store = memoryStore({ maxKeys })
    const onWarning = (warning: CodedError) => void this.warnings.push(warning)
    const options = { name: policy.name, store: this.store, clock: () => this.now, onWarning }
    this.arbiter = Arbiter.build(options, (arbiter: Arbiter<LogVisit>) => arbiter)
    this.rulebook = new Rulebook(policy, LOG_READER, this.arbiter)
    const keys = new ClientKeys(LOG_READER, this.arbiter.warnings, policy.ipv6Subnet)
    this.clients = keys.parse(clientKeyOf(policy), 'key')
    this.addresses = keys.parse('ip', 'key')
    this.skip = optionalFunction(policy.skip, 'skip')
  }

  /** The app-wide rules, in the order they were declared. */
  get rules(): OpenRule<LogVisit>[] {
    const { rulebook } = this
    return rulebook.reprice(rulebook.exempt, { upFront: 1 }).terms.map(({ rule }) => rule)
  }

  async run(traffic: Traffic, observer: Observer, onProgress: (requests: number) => void): Promise<void> {
    const records = traffic.read()
    let request: LoggedRequest | undefined
    let done = 0
    try {
      for (let record = records.next(); record !== undefined; record = records.next()) {
        this.now = record.key
        request = requestOf(record)
        const pending = this.admit(this.rulebook.visit(request), observer)
        if (pending !== undefined) await pending
        if (done++ % REQUESTS_PER_REPORT === 0) onProgress(done)
      }
    } catch (error) {
      throw (error as CodedError | undefined)?.code === 'WEIRKIT_TEMP_FILE'
        ? error
        : this.blame(error, request!)
    } finally {
      await this.close()
    }
  }

  close(): Promise<void> {
    return this.arbiter.close()
  }

  // Each step waits for the one before only if a function of the policy is async.
  private admit(visit: LogVisit, observer: Observer): Promise<void> | undefined {
    const plan = this.rulebook.planFor(visit)
    const skip = plan.exempt || this.skip?.(visit.request)
    if (isPromise(skip)) return this.finishLater(visit, plan, observer, this.decideLater(visit, plan, skip))
    const ruling = skip ? undefined : this.arbiter.decide(plan.policy, visit, undefined, false)
    if (isPromise(ruling)) return this.finishLater(visit, plan, observer, ruling)
    const client = this.clientOf(visit, Boolean(skip))
    if (isPromise(client)) return this.finishLater(visit, plan, observer, ruling, client)
    this.finish(visit, plan, observer, ruling, client)
    return undefined
  }

  private async decideLater(visit: LogVisit, plan: LogPlan, skip: PromiseLike<unknown>) {
    return (await skip) ? undefined : this.arbiter.decide(plan.policy, visit, undefined, false)
  }

  private async finishLater(
    visit: LogVisit,
    plan: LogPlan,
    observer: Observer,
    pending: Ruling | undefined | Promise<Ruling | undefined>,
    client?: unknown,
  ): Promise<void> {
    const ruling = await pending
    this.finish(visit, plan, observer, ruling, await (client ?? this.clientOf(visit, ruling === undefined)))
  }

  /** An adapter asks no key of a request that it waves through, so a key function needn't cope with one. */
  private clientOf(visit: LogVisit, waved: boolean): unknown {
    if (!waved) return this.clients.find(visit)
    try {
      const client = this.clients.find(visit)
      return isPromise(client) ? client.then(undefined, () => false) : client
    } catch {
      return false
    }
  }

  private finish(
    visit: LogVisit,
    plan: LogPlan,
    observer: Observer,
    ruling: Ruling | undefined,
    key: unknown,
  ) {
    const { request } = visit
    if (this.store.size >= this.maxKeys) this.filled = true
    if (plan.hasOutcome && ruling?.allowed) {
      const logged = request.loggedStatus
      const status = logged === NO_STATUS || logged === CLIENT_LEFT ? undefined : logged
      const outcome = { response: { status, statusCode: status }, status, bodyBytes: undefined }
      settleOutcome(ruling, plan, visit, outcome, this.arbiter.warnings)
    }
    const client = (isId(key) ? key : this.addresses.find(visit)) as string
    observer.onRequest(this.now, client, request, plan, ruling)
  }

  private blame(error: unknown, request: LoggedRequest): Error {
    const where = `${request.method} ${request.path.slice(0, 100)} at ${new Date(this.now).toISOString()}`
    return codedError(
      'WEIRKIT_POLICY_FAILED',
      `A function of the policy failed on ${where}: ${messageOf(error)}\nIn a replay a request has only ip, method, url, originalUrl, path, query, headers, get(), header() and logged, the fields of its line. To key by one of those fields, give --key.`,
      error,
    )
  }
}
