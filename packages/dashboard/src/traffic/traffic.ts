import type { Decision } from '@weirkit/core'
import type { Check, CompiledRule, Observer } from '@weirkit/core/internal'
import { Series } from './series.js'
import { TopClients } from './top-clients.js'

const MINUTE_MS = 60_000

/** What one limiter has decided in this process in the last hour. Its size doesn't depend on the traffic. */
export class Traffic implements Observer {
  readonly total: Series = new Series()
  readonly blocked: Series = new Series()
  /** By name. Routes' rules of one name are counted together, as they are named together in the controls. */
  readonly rules: Map<string, Series> = new Map()
  readonly busiest: TopClients = new TopClients()
  readonly mostRefused: TopClients = new TopClients()
  /** The current minute, counted from the epoch. */
  minute = 0
  private minuteStartsAt = -Infinity
  private lastRule: CompiledRule | undefined = undefined
  private lastSeries = this.total

  constructor(readonly since: number) {}

  admitted(rule: CompiledRule, key: string, now: number): void {
    this.advanceTo(now)
    this.total.add(this.minute, false)
    this.seriesOf(rule).add(this.minute, false)
    this.busiest.add(key, rule.name)
  }

  decided(decision: Decision, checks: readonly Check[], now: number): void {
    this.advanceTo(now)
    this.total.add(this.minute, !decision.allowed)
    if (decision.blocked) this.blocked.add(this.minute, true)
    for (let i = 0; i < checks.length; i++) {
      const { rule, key, reason } = checks[i]!
      this.seriesOf(rule).add(this.minute, reason !== undefined)
      // An address ceiling is not a client of its own, until it refuses.
      if (rule.ceilingOf === undefined && isFirstOfKey(checks, i)) this.busiest.add(key, rule.name)
      if (reason !== undefined && rule.name === decision.rule) this.mostRefused.add(key, rule.name)
    }
  }

  advanceTo(now: number): void {
    if (now >= this.minuteStartsAt && now < this.minuteStartsAt + MINUTE_MS) return
    this.minute = Math.floor(now / MINUTE_MS)
    this.minuteStartsAt = this.minute * MINUTE_MS
    this.busiest.startMinute(this.minute)
    this.mostRefused.startMinute(this.minute)
  }

  private seriesOf(rule: CompiledRule): Series {
    if (rule !== this.lastRule) {
      const series = this.rules.get(rule.name)
      this.lastRule = rule
      this.lastSeries = series ?? new Series()
      if (series === undefined) this.rules.set(rule.name, this.lastSeries)
    }
    return this.lastSeries
  }
}

/** A call counts once for each client, however many rules have that key. */
function isFirstOfKey(checks: readonly Check[], index: number): boolean {
  for (let i = 0; i < index; i++) {
    if (checks[i]!.key === checks[index]!.key && checks[i]!.rule.ceilingOf === undefined) return false
  }
  return true
}
