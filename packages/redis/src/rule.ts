import { calendarPeriods, type RuleSpec } from '@weirkit/core/internal/stores'
import { kindOf } from './lua/kinds.js'
import type { Amounts, Particulars } from './protocol.js'

/** A rule as the script is told of it. */
export class StoredRule {
  private readonly counting: string
  private readonly standing: Particulars | undefined
  private readonly calendar: ReturnType<typeof calendarPeriods> | undefined

  /** @param stems the start of its keys' names, for each shard */
  constructor(
    readonly spec: RuleSpec,
    readonly stems: readonly string[],
  ) {
    const { kind, windowMs, leaseMs, ladderMs, shadow } = spec
    this.counting = `${kindOf(kind)},${kind === 'concurrency' ? leaseMs : windowMs}`
    this.standing = shadow ? { shadow } : ladderMs.length > 0 ? { ladderMs } : undefined
    this.calendar = kind === 'calendar' ? calendarPeriods(spec.period, spec.timeZone) : undefined
  }

  /** @param times where on Redis's clock a calendar's periods may be needed */
  question(verb: number, amounts: Amounts, own: Particulars | undefined, times: readonly number[]): string {
    const { calendar, standing } = this
    const numbers = `${verb},${this.counting},${amounts.limit},${amounts.capacity},${amounts.cost}`
    if (own === undefined && standing === undefined && calendar === undefined) return `[${numbers}]`
    const periods = calendar && times.flatMap((time) => [calendar.startOf(time), calendar.endOf(time)])
    return `[${numbers},${JSON.stringify({ ...standing, ...own, periods })}]`
  }
}

/** Where one rule keeps one client. */
export interface Place {
  readonly rule: StoredRule
  /** The name of the Redis key, and the client's part of it. */
  readonly key: string
  readonly tail: string
  readonly shard: number
}
