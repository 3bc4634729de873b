import {
  Arbiter,
  type CodedError,
  codedError,
  isId,
  isPromise,
  MemoryStore,
  messageOf,
  type OpenRule,
  optionalFunction,
  type RawOptions,
  type Ruling,
} from '@weirkit/core/internal'
import { ClientKeys, type KeySource, type Plan, Rulebook, settleOutcome, type Visit } from '@weirkit/http'
import { NO_STATUS } from '../logs/entry.js'
import { TIME_RANGE_MS } from '../logs/times.js'
import type { Merge } from '../spool/merge.js'
import { LOG_READER, type LoggedRequest } from './logged-request.js'
import { Peers, unpacked } from './peers.js'
import { clientKeyOf } from './policy.js'
import { Tally } from './tally.js'
import { peerOf, requestOf, type Traffic } from './traffic.js'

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
  /** Requests and refusals by client. */
  readonly tally: Tally = new Tally()
  private now = 0
  private laneAt = 0
  private done = 0
  private readonly peers = new Peers()
  /** That of the request in hand. */
  private peer = unpacked('')
  private readonly store: MemoryStore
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
    this.store = new MemoryStore(maxKeys)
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
    try {
      while (this.done < traffic.count) {
        onProgress(this.done)
        const until = Math.min(this.done + REQUESTS_PER_REPORT, traffic.count)
        while (this.done < until) await this.admitMany(records, until, observer)
      }
    } catch (error) {
      throw (error as CodedError | undefined)?.code === 'WEIRKIT_TEMP_FILE' ? error : this.blame(error)
    } finally {
      await this.close()
    }
  }

  close(): Promise<void> {
    return this.arbiter.close()
  }

  /** Stops early at a request that must be waited for. */
  private admitMany(records: Merge, until: number, observer: Observer): Promise<void> | undefined {
    while (this.done < until) {
      const record = records.next()!
      if (record.key >= this.laneAt + TIME_RANGE_MS) this.changeLane(record.key)
      this.done++
      this.now = record.key - this.laneAt
      const peer = peerOf(record, this.peers)
      const visit = this.rulebook.visit(requestOf(record, peer))
      visit.addressKey = peer.key
      this.peer = peer
      const pending = this.admit(visit, observer)
      if (pending !== undefined) return pending
    }
    return undefined
  }

  /** None of the clients so far will come again. */
  private changeLane(key: number): void {
    const { table } = this.store
    this.laneAt = key - (key % TIME_RANGE_MS)
    this.tally.total()
    while (table.size > 0) table.remove(table.size - 1)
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
    const { peer, tally } = this
    if (this.store.size >= this.maxKeys) this.filled = true
    if (plan.hasOutcome && ruling?.allowed) {
      const logged = request.loggedStatus
      const status = logged === NO_STATUS || logged === CLIENT_LEFT ? undefined : logged
      const outcome = { response: { status, statusCode: status }, status, bodyBytes: undefined }
      settleOutcome(ruling, plan, visit, outcome, this.arbiter.warnings)
    }
    const client = (isId(key) ? key : this.addresses.find(visit)) as string
    const refused = ruling?.allowed === false
    peer.key = visit.addressKey
    if (client === peer.key) peer.row = tally.add(client, refused, peer.row)
    else tally.add(client, refused)
    observer.onRequest(this.now, client, request, plan, ruling)
  }

  private blame(error: unknown): Error {
    return codedError(
      'WEIRKIT_POLICY_FAILED',
      `A function of the policy failed on the request of ${new Date(this.now).toISOString()}: ${messageOf(error)}\nIn a replay a request has only ip, method, url, originalUrl, path, query, headers, get(), header() and logged, the fields of its line. To key by one of those fields, give --key.`,
      error,
    )
  }
}
