import { type RuleSpec, Ruling } from '@weirkit/core/internal'
import { NO_ADDRESS, type Plan } from '@weirkit/http'
import { NO_STATUS } from '../logs/entry.js'
import type { LoggedRequest } from './logged-request.js'
import type { Observer } from './pass.js'
import type { Peaks } from './peaks.js'
import { Tally } from './tally.js'
import type { Timeline } from './timeline.js'

/** What every pass counts. */
export class Counts implements Observer {
  refused = 0
  delayed = 0
  longestDelayMs = 0

  onRequest(_at: number, _client: string, _request: LoggedRequest, _plan: unknown, ruling?: Ruling): void {
    if (ruling?.allowed === false) this.refused++
    else if (ruling !== undefined && ruling.delayMs > 0) {
      this.delayed++
      this.longestDelayMs = Math.max(this.longestDelayMs, ruling.delayMs)
    }
  }
}

export interface RuleCount {
  readonly rule: string
  readonly shadow: boolean
  refused: number
}

/** What the pass of the policy as it was given counts besides. */
export class DetailedCounts implements Observer {
  readonly counts: Counts = new Counts()
  exempt = 0
  /** Requests whose address, status or body size the policy needed, and the log didn't have. */
  withoutAddress = 0
  withoutStatus = 0
  withoutLength = 0
  // Copied, because a string that was cut from a long URL keeps all of it alive.
  readonly paths: Tally = new Tally((path) => Buffer.from(path).toString())
  readonly rules: Map<RuleSpec, RuleCount> = new Map()

  /** @param peaks of the demand on `mainRule` */
  constructor(
    readonly timeline: Timeline,
    private readonly mainRule: RuleSpec,
    readonly peaks: Peaks | undefined,
  ) {}

  onRequest(
    at: number,
    client: string,
    request: LoggedRequest,
    plan: Plan<LoggedRequest>,
    ruling?: Ruling,
  ): void {
    this.counts.onRequest(at, client, request, plan, ruling)
    this.timeline.add(at, ruling !== undefined && !ruling.allowed)
    if (ruling === undefined) {
      this.exempt++
      return
    }
    if (!ruling.allowed) this.paths.add(request.path, true)
    if (client === NO_ADDRESS) this.withoutAddress++
    if (plan.hasOutcome && request.loggedStatus === NO_STATUS) this.withoutStatus++
    if (plan.pricesBody && request.headers['content-length'] === undefined) {
      if (request.method !== 'GET' && request.method !== 'HEAD') this.withoutLength++
    }
    const checks = Ruling.checksOf(ruling)
    for (let i = 0; i < checks.length; i++) {
      const { rule, reason, key, charged } = checks[i]!
      if (rule.spec === this.mainRule) this.peaks?.add(key, at, charged)
      if (reason !== undefined) this.countOf(rule.spec).refused++
    }
  }

  private countOf(rule: RuleSpec): RuleCount {
    if (!this.rules.has(rule)) this.rules.set(rule, { rule: rule.name, shadow: rule.shadow, refused: 0 })
    return this.rules.get(rule)!
  }
}
