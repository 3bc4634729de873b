import { DAY_MS, MAX_LIMIT, messageOf, type OpenRule, type RawOptions } from '@weirkit/core/internal'
import type { Intake } from '../logs/intake.js'
import { whole } from '../output/figures.js'
import type { Progress } from '../progress.js'
import { gapsIn, storeFilled } from './caveats.js'
import { Counts, DetailedCounts } from './counts.js'
import { type Observer, Pass } from './pass.js'
import { Peaks } from './peaks.js'
import { RATE_ALGORITHMS, withAlgorithm, withRule } from './policy.js'
import type { Comparison, Report, Result, RuleSummary, Suggestion, Warning } from './report.js'
import { smallestLimit, tolerated } from './suggest.js'
import type { Totals } from './tally.js'
import { Timeline } from './timeline.js'

const MAX_LOG_LIMIT = 100_000
const DAYS_IN = { day: 1, week: 7, month: 31 }

export interface Brief {
  readonly files: readonly string[]
  readonly policy: RawOptions
  /** The same, with a `burst` that only the buckets of a comparison can take. */
  readonly comparedPolicy: RawOptions | undefined
  readonly mainRule: number
  readonly suggestPercent: number | undefined
  readonly withPeaks: boolean
  readonly maxKeys: number
}

export interface Findings {
  readonly report: Report
  readonly timeline: Timeline
  readonly mainRule: RuleSummary
  readonly peaks: readonly (readonly [peak: number, clients: number])[]
}

/** Replays the traffic under the policy, then under each variation that was asked for. */
export class Study {
  private filled = false

  constructor(
    private readonly intake: Intake,
    private readonly brief: Brief,
    private readonly progress: Progress,
  ) {}

  async run(): Promise<Findings> {
    const { brief, intake } = this
    const { traffic } = intake
    const { rules, counts, clients, warnings } = await this.replayAsGiven()
    const mainRule = rules[brief.mainRule]!
    const result = this.resultOf(counts.counts, clients)
    const paths = counts.paths.total()
    const peaks = counts.peaks?.finish() ?? []
    const compare = brief.comparedPolicy && (await this.compare(brief.comparedPolicy))
    const suggestion =
      brief.suggestPercent === undefined
        ? undefined
        : await this.suggest(brief.suggestPercent, mainRule, clients.names, result)

    const report: Report = {
      requests: traffic.count,
      ...result,
      clients: clients.names,
      exempt: counts.exempt,
      skippedLines: intake.skippedLines,
      otherLines: intake.otherLines,
      files: brief.files,
      from: new Date(traffic.firstAt).toISOString(),
      to: new Date(traffic.lastAt).toISOString(),
      rules,
      routes: Object.keys(brief.policy.routes ?? {}).length,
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
      skipped: intake.skipped,
      warnings: [
        ...(this.filled ? [storeFilled(brief.maxKeys)] : []),
        ...gapsIn(intake, brief.policy, counts),
        ...warnings,
      ],
    }
    return { report, timeline: counts.timeline, mainRule, peaks }
  }

  /** Nothing that it returns holds on to the store, which may be large. */
  private async replayAsGiven(): Promise<{
    rules: RuleSummary[]
    counts: DetailedCounts
    clients: Totals
    warnings: Warning[]
  }> {
    const { brief } = this
    const { firstAt, lastAt } = this.intake.traffic
    const pass = new Pass(brief.policy, brief.maxKeys)
    const rules = pass.rules.map(summarise)
    const { windowMs } = rules[brief.mainRule]!
    const peaks = brief.withPeaks && windowMs > 0 ? new Peaks(windowMs) : undefined
    const counts = new DetailedCounts(new Timeline(firstAt, lastAt), pass.rules[brief.mainRule]!.spec, peaks)
    const clients = await this.replay(pass, counts, 'Replaying')
    // The first has its own wording here, and the second is about the order of an app's middleware.
    const warnings = pass.warnings
      .filter(({ code }) => code !== 'WEIRKIT_STORE_FULL' && code !== 'WEIRKIT_KEY_FALLBACK')
      .map(({ code, message }) => ({ code, message }))
    if (this.intake.reading.keyField === undefined && pass.warnings.some(isKeyFallback)) {
      const message =
        'A `key` function returned nothing for some requests, so they were keyed by address. If it reads what a log lacks, such as `request.user`, give --key.'
      warnings.push({ code: 'WEIRKIT_KEY_FALLBACK', message })
    }
    return { rules, counts, clients, warnings }
  }

  private async replay(pass: Pass, observer: Observer, doing: string): Promise<Totals> {
    const { traffic } = this.intake
    await pass.run(traffic, observer, (done) => this.progress.show(doing, done, done / traffic.count))
    this.filled ||= pass.filled
    return pass.tally.total()
  }

  private async tryOut(policy: RawOptions, doing: string): Promise<Result> {
    const counts = new Counts()
    return this.resultOf(counts, await this.replay(new Pass(policy, this.brief.maxKeys), counts, doing))
  }

  private resultOf({ refused, delayed, longestDelayMs }: Counts, clients: Totals): Result {
    const allowed = this.intake.traffic.count - refused
    return { allowed, refused, clientsRefused: clients.namesRefused, delayed, longestDelayMs }
  }

  private async compare(policy: RawOptions): Promise<Comparison[]> {
    const rows: Comparison[] = []
    for (const algorithm of RATE_ALGORITHMS) {
      try {
        rows.push({
          algorithm,
          ...(await this.tryOut(withAlgorithm(policy, algorithm), `Trying ${algorithm}`)),
        })
      } catch (error) {
        // A sliding log takes lower limits than the others.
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
    const { policy, mainRule } = this.brief
    const results = new Map(rule.limit === null || rule.shadow ? [] : [[rule.limit, given]])
    const most = rule.algorithm === 'sliding-log' ? MAX_LOG_LIMIT : MAX_LIMIT
    const limit = await smallestLimit(rule.limit ?? 100, most, async (limit) => {
      const trial = withRule(policy, mainRule, { limit, shadow: false })
      if (!results.has(limit))
        results.set(limit, await this.tryOut(trial, `Trying a limit of ${whole(limit)}`))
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
