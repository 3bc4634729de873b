import { MAX_LIMIT, messageOf, type RawOptions } from '../library.js'
import type { LogReader } from '../logs/log-reader.js'
import { whole } from '../output/format.js'
import type { Progress } from '../progress.js'
import { Counts, DetailedCounts } from './counts.js'
import { Peaks } from './peaks.js'
import { RATE_ALGORITHMS, withAlgorithm, withRule } from './policy.js'
import { type Observer, Replay } from './replay.js'
import type { Comparison, Report, Result, RuleSummary, Suggestion, Warning } from './report.js'
import { smallestLimit, tolerated } from './suggest.js'
import type { Totals } from './tally.js'
import { Timeline } from './timeline.js'
import { missingDataWarnings, modeWarnings, storeFullWarning } from './warnings.js'

const MAX_LOG_LIMIT = 100_000

export interface ReplayOptions {
  readonly files: readonly string[]
  readonly policy: RawOptions
  /** The policy for `--compare`, which keeps a `burst` that only the two buckets can take. */
  readonly comparedPolicy: RawOptions | undefined
  /** The index of the app-wide rule that the flags, the suggestion and the peaks are about. */
  readonly mainRule: number
  readonly suggestPercent: number | undefined
  readonly withPeaks: boolean
  readonly maxKeys: number
}

export interface AnalysisResult {
  readonly report: Report
  readonly timeline: Timeline
  /** How many paths had a refusal. The report lists only the first few. */
  readonly pathsRefused: number
  readonly mainRule: RuleSummary
  readonly peaks: readonly (readonly [peak: number, clients: number])[]
}

/** Replays the requests under the policy, then under each variation that was asked for. */
export class Analysis {
  private storeFilled = false

  constructor(
    private readonly logs: LogReader,
    private readonly options: ReplayOptions,
    private readonly progress: Progress,
  ) {}

  async run(): Promise<AnalysisResult> {
    const { options, logs } = this
    const { requests } = logs
    const { rules, counts, clients, warnings } = await this.replayAsGiven()
    const mainRule = rules[options.mainRule]!
    const result = this.resultOf(counts.counts, clients)
    const paths = counts.paths.total()
    const peaks = counts.peaks?.finish() ?? []
    const compare = options.comparedPolicy && (await this.compare(options.comparedPolicy))
    const suggestion =
      options.suggestPercent === undefined
        ? undefined
        : await this.suggest(options.suggestPercent, mainRule, clients.names, result)

    const report: Report = {
      requests: requests.count,
      ...result,
      clients: clients.names,
      exempt: counts.exempt,
      skippedLines: logs.skippedLines,
      otherLines: logs.otherLines,
      files: options.files,
      from: new Date(requests.firstAt).toISOString(),
      to: new Date(requests.lastAt).toISOString(),
      rules,
      routes: Object.keys(options.policy.routes ?? {}).length,
      refusedByRule: [...counts.rules.values()].sort((a, b) => b.refused - a.refused),
      topClients: clients.leaders.map(({ name, requests, refused }) => ({
        client: name.slice(name.indexOf(':') + 1),
        keyedBy: name.startsWith('id:') ? 'id' : 'address',
        requests,
        refused,
      })),
      topPaths: paths.leaders.map(({ name, refused }) => ({ path: name, refused })),
      ...(compare && { compare }),
      ...(suggestion && { suggestion }),
      skipped: logs.skipped,
      warnings: [
        ...(this.storeFilled ? [storeFullWarning(options.maxKeys)] : []),
        ...missingDataWarnings(logs, options.policy, counts),
        ...modeWarnings(options.policy),
        ...warnings,
      ],
    }
    return { report, timeline: counts.timeline, pathsRefused: paths.namesRefused, mainRule, peaks }
  }

  /** Returns plain data, so that the store, which may be large, is freed before the next replay. */
  private async replayAsGiven(): Promise<{
    rules: RuleSummary[]
    counts: DetailedCounts
    clients: Totals
    warnings: Warning[]
  }> {
    const { options } = this
    const { firstAt, lastAt } = this.logs.requests
    const replay = new Replay(options.policy, options.maxKeys)
    const { limiter } = replay
    const rules = limiter.rules.map(({ summary }) => summary)
    const { windowMs } = rules[options.mainRule]!
    const peaks = options.withPeaks && windowMs > 0 ? new Peaks(windowMs) : undefined
    const counts = new DetailedCounts(
      new Timeline(firstAt, lastAt),
      limiter.rules[options.mainRule]!.identity,
      peaks,
    )
    const clients = await this.runReplay(replay, counts, 'Replaying')
    // The library's advice for these two is meant for a running app, so the report words them itself.
    const warnings = limiter.warnings
      .filter(({ code }) => code !== 'WEIRKIT_STORE_FULL' && code !== 'WEIRKIT_KEY_FALLBACK')
      .map(({ code, message }) => ({ code, message }))
    if (this.logs.options.keyField === undefined && limiter.warnings.some(isKeyFallback)) {
      const message =
        'A `key` function returned nothing for some requests, so they were keyed by address. If it reads what a log lacks, such as `request.user`, give --key.'
      warnings.push({ code: 'WEIRKIT_KEY_FALLBACK', message })
    }
    return { rules, counts, clients, warnings }
  }

  private async runReplay(replay: Replay, observer: Observer, activity: string): Promise<Totals> {
    const { requests } = this.logs
    const clients = await replay.run(requests, observer, (done) =>
      this.progress.show(activity, done, done / requests.count),
    )
    this.storeFilled ||= replay.storeFilled
    return clients
  }

  /** A variant asks what a policy would refuse, so it is enforced whatever the config's `mode` is. */
  private async replayVariant(policy: RawOptions, activity: string): Promise<Result> {
    const counts = new Counts()
    return this.resultOf(
      counts,
      await this.runReplay(
        new Replay({ ...policy, mode: 'enforce' }, this.options.maxKeys),
        counts,
        activity,
      ),
    )
  }

  private resultOf({ refused, delayed, longestDelayMs }: Counts, clients: Totals): Result {
    const allowed = this.logs.requests.count - refused
    return { allowed, refused, clientsRefused: clients.namesRefused, delayed, longestDelayMs }
  }

  private async compare(policy: RawOptions): Promise<Comparison[]> {
    const rows: Comparison[] = []
    for (const algorithm of RATE_ALGORITHMS) {
      try {
        rows.push({
          algorithm,
          ...(await this.replayVariant(withAlgorithm(policy, algorithm), `Trying ${algorithm}`)),
        })
      } catch (error) {
        // A sliding log can't take as high a limit as the others. That is a row of the table, not a failure.
        if ((error as { code?: string }).code !== 'WEIRKIT_INVALID_OPTION') throw error
        rows.push({ algorithm, error: messageOf(error) })
      }
    }
    return rows
  }

  private async suggest(
    percent: number,
    rule: RuleSummary,
    clients: number,
    given: Result,
  ): Promise<Suggestion> {
    const { policy, mainRule } = this.options
    const results = new Map(
      rule.limit === null || rule.shadow || policy.mode === 'off' ? [] : [[rule.limit, given]],
    )
    const most = rule.algorithm === 'sliding-log' ? MAX_LOG_LIMIT : MAX_LIMIT
    const limit = await smallestLimit(rule.limit ?? 100, most, async (limit) => {
      const trial = withRule(policy, mainRule, { limit, shadow: false })
      if (!results.has(limit))
        results.set(limit, await this.replayVariant(trial, `Trying a limit of ${whole(limit)}`))
      return results.get(limit)!.clientsRefused <= tolerated(clients, percent)
    })
    const { refused, clientsRefused } = results.get(limit ?? most)!
    const clientsRefusedBelow = limit ? results.get(limit - 1)!.clientsRefused : null
    return { percent, rule: rule.name, limit: limit ?? null, refused, clientsRefused, clientsRefusedBelow }
  }
}

function isKeyFallback({ code }: Warning): boolean {
  return code === 'WEIRKIT_KEY_FALLBACK'
}
