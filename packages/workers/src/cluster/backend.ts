import {
  type Adjustment,
  type Backend,
  type Call,
  type Counter,
  type CounterSpec,
  type Host,
  systemClock,
} from '@weirkit/core/internal'
import type { Link } from './link.js'
import { ADJUST, BAN, CONSUME, PEEK, RESET, SYSTEM_TIME, writeCheck } from './protocol.js'

interface LinkedRule {
  readonly number: number
  readonly host: Host
}

/**
 * The system's clock is left for the primary to read as it decides, so that calls from different
 * workers are judged in the order of their times. Only a limiter's own clock has to travel.
 */
function timeOf({ clock }: Host): number {
  return clock === systemClock ? SYSTEM_TIME : clock()
}

/** Writes one store's calls into the link's batches. */
export class ClusterBackend implements Backend {
  /** By spec, not by table: rules that share counts may still differ in their ladders and clocks. */
  private readonly rules = new WeakMap<CounterSpec, LinkedRule>()

  constructor(
    private readonly link: Link,
    private readonly timeoutMs: number,
  ) {}

  open(spec: CounterSpec, _table: number, host: Host): void {
    this.rules.set(spec, { number: this.link.numberOf(spec), host })
  }

  decide(call: Call): void {
    const { checks } = call
    const { host } = this.ruleOf(checks[0]!.counter)
    const time = timeOf(host)
    const batch = this.link.batchFor(this.timeoutMs)
    batch.calls.push(call.peek ? PEEK : CONSUME, time, checks.length)
    for (const check of checks) writeCheck(batch.calls, this.ruleOf(check.counter).number, check)
    batch.expectAnswers(call)
    batch.warnings.add(host.warnings)
  }

  async adjust(adjustments: readonly Adjustment[]): Promise<void> {
    const time = timeOf(this.ruleOf(adjustments[0]!.check.counter).host)
    const batch = this.link.batchFor(this.timeoutMs)
    for (const { check, delta } of adjustments) {
      batch.calls.push(ADJUST, time)
      writeCheck(batch.calls, this.ruleOf(check.counter).number, check)
      batch.calls.push(check.chargedAt, check.epoch, delta)
    }
    await batch.confirmation()
  }

  reset(counter: Counter, key: string): Promise<void> {
    return this.order(RESET, counter, key)
  }

  ban(counter: Counter, key: string, durationMs: number): Promise<void> {
    return this.order(BAN, counter, key, durationMs)
  }

  probe(): Promise<void> {
    return this.link.batchFor(this.timeoutMs).confirmation()
  }

  diagnose(): string {
    return this.link.diagnose()
  }

  // The link has no background work, and must stay to undo charges whose answers come late.
  close(): void {}

  private ruleOf(counter: Counter): LinkedRule {
    return this.rules.get(counter.spec)!
  }

  private order(verb: number, counter: Counter, key: string, ...more: number[]): Promise<void> {
    const { number, host } = this.ruleOf(counter)
    const time = timeOf(host)
    const batch = this.link.batchFor(this.timeoutMs)
    batch.calls.push(verb, time, number, key, ...more)
    batch.warnings.add(host.warnings)
    return batch.confirmation()
  }
}
