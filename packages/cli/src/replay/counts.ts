import { NO_STATUS } from '../logs/entry.js'
import type { ReplayDecision, RuleIdentity } from './limiter.js'
import type { LoggedRequest } from './logged-request.js'
import type { Peaks } from './peaks.js'
import type { Observer } from './replay.js'
import type { RuleCount } from './report.js'
import { Tally } from './tally.js'
import type { Timeline } from './timeline.js'

/** What every replay counts, those of `--compare` and `--suggest` included. */
export class Counts implements Observer {
  refused = 0
  delayed = 0
  longestDelayMs = 0

  onRequest({ refused, delayMs }: ReplayDecision): void {
    if (refused) this.refused++
    if (delayMs > 0) this.delayed++
    this.longestDelayMs = Math.max(this.longestDelayMs, delayMs)
  }
}

/** What the report needs besides, from the replay of the policy as the user gave it. */
export class DetailedCounts implements Observer {
  readonly counts: Counts = new Counts()
  exempt = 0
  /** Requests whose address, status or body size the policy needed, and the log didn't have. */
  withoutAddress = 0
  withoutStatus = 0
  withoutLength = 0
  // A path is copied, because a string that was cut from a long URL keeps all of that URL in memory.
  readonly paths: Tally = new Tally((path) => Buffer.from(path).toString())
  readonly rules: Map<RuleIdentity, RuleCount> = new Map()

  /** @param peaks is given what each request asks of `mainRule` */
  constructor(
    readonly timeline: Timeline,
    private readonly mainRule: RuleIdentity,
    readonly peaks: Peaks | undefined,
  ) {}

  onRequest(decision: ReplayDecision, request: LoggedRequest, at: number): void {
    this.counts.onRequest(decision)
    this.timeline.add(at, decision.refused)
    if (decision.exempt) {
      this.exempt++
      return
    }
    if (decision.refused) this.paths.add(request.path, true)
    if (decision.lacksAddress) this.withoutAddress++
    if (decision.usesStatus && request.loggedStatus === NO_STATUS) this.withoutStatus++
    if (decision.usesBodySize && request.headers['content-length'] === undefined) {
      if (request.method !== 'GET' && request.method !== 'HEAD') this.withoutLength++
    }
    for (const { rule, key, amount, refused } of decision.rules) {
      if (rule === this.mainRule) this.peaks?.add(key, at, amount)
      if (refused) this.countOf(rule).refused++
    }
  }

  private countOf(rule: RuleIdentity): RuleCount {
    if (!this.rules.has(rule)) this.rules.set(rule, { rule: rule.name, shadow: rule.shadow, refused: 0 })
    return this.rules.get(rule)!
  }
}
