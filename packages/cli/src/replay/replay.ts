import { isPromise } from '@weirkit/core/internal'
import { type CodedError, codedError, messageOf, type RawOptions } from '../library.js'
import { type ReplayDecision, ReplayLimiter } from './limiter.js'
import type { LoggedRequest } from './logged-request.js'
import type { SortedRequests } from './sorted-requests.js'
import { Tally, type Totals } from './tally.js'

const REQUESTS_PER_PROGRESS = 10_000

export interface Observer {
  onRequest(decision: ReplayDecision, request: LoggedRequest, at: number): void
}

/** One run of all the requests through one policy. */
export class Replay {
  readonly limiter: ReplayLimiter
  /** Whether the store ever reached `maxKeys`, and so may have forgotten a key to make room. */
  storeFilled = false

  constructor(
    policy: RawOptions,
    private readonly maxKeys: number,
  ) {
    this.limiter = new ReplayLimiter(policy, maxKeys)
  }

  /** Resolves to the requests and refusals by client. */
  async run(
    requests: SortedRequests,
    observer: Observer,
    onProgress: (done: number) => void,
  ): Promise<Totals> {
    const { limiter } = this
    const clients = new Tally()
    let done = 0
    let currentPartition = 0
    let now = 0
    try {
      const next = requests.read()
      for (let each = next(); each !== undefined; each = next()) {
        const { partition, at, request } = each
        if (done++ % REQUESTS_PER_PROGRESS === 0) onProgress(done - 1)
        if (partition !== currentPartition) {
          // No client is in two partitions, so all those seen so far can be forgotten.
          currentPartition = partition
          clients.flush()
          limiter.clearStore()
        }
        now = at
        const pending = limiter.decide(request, at)
        const decision = isPromise(pending) ? await pending : pending
        this.storeFilled ||= limiter.storedKeys >= this.maxKeys
        clients.add(decision.client, decision.refused)
        observer.onRequest(decision, request, at)
      }
    } catch (error) {
      throw (error as CodedError | undefined)?.code === 'WEIRKIT_TEMP_FILE' ? error : policyFailed(error, now)
    } finally {
      await limiter.close()
    }
    return clients.total()
  }
}

function policyFailed(error: unknown, at: number): Error {
  return codedError(
    'WEIRKIT_POLICY_FAILED',
    `A function of the policy failed on the request of ${new Date(at).toISOString()}: ${messageOf(error)}\nIn a replay a request has only ip, method, url, originalUrl, path, query, headers, get(), header() and logged, the fields of its line. To key by one of those fields, give --key.`,
    error,
  )
}
