import { type CounterSpec, calendarPeriods } from '@weirkit/core/internal'

/** A rule as the script is told of it. */
export class StoredRule {
  private readonly json: string
  private readonly calendar: ReturnType<typeof calendarPeriods> | undefined

  /** @param stems the start of its keys' names, for each shard */
  constructor(
    readonly spec: CounterSpec,
    readonly stems: readonly string[],
  ) {
    const { kind, windowMs, leaseMs, ladderMs, shadow } = spec
    this.json = JSON.stringify({
      kind,
      ...(kind === 'concurrency' ? { leaseMs } : { windowMs }),
      ...(ladderMs.length > 0 && { ladderMs }),
      ...(shadow && { shadow }),
    })
    this.calendar = kind === 'calendar' ? calendarPeriods(spec.period, spec.timeZone) : undefined
  }

  /** A calendar offers the periods around `times`. The script picks by its own clock, or asks for another. */
  describe(times: readonly number[]): string {
    const { calendar, json } = this
    if (calendar === undefined) return json
    const periods = times.flatMap((time) => [calendar.startOf(time), calendar.endOf(time)])
    return `${json.slice(0, -1)},"periods":[${periods}]}`
  }
}

/** Where one rule keeps one client. */
export interface Place {
  readonly rule: StoredRule
  readonly key: string
  readonly shard: number
}
