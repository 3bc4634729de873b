import {
  type Adjustment,
  type Backend,
  type Call,
  type CompiledRule,
  type RuleSpec,
  type StoreContext,
  systemClock,
} from '@weirkit/core/internal/stores'
import type { Link } from './link.js'
import { ADJUST, BAN, CONSUME, PEEK, RESET, SYSTEM_TIME, writeCheck } from './protocol.js'

interface LinkedRule {
  readonly number: number
  readonly host: StoreContext
}

/**
 * The system's clock is left for the primary to read as it decides, so that calls from different
 * workers are judged in the order of their times. Only a limiter's own clock has to travel.
 */
function timeOf({ clock }: StoreContext): number {
  return clock === systemClock ? SYSTEM_TIME : clock()
}

/** Writes one store's calls into the link's batches. */
export class ClusterBackend implements Backend {
  /** By spec, not by table: rules that share counts may still differ in their ladders and clocks. */
  private readonly rules = new WeakMap<RuleSpec, LinkedRule>()

  constructor(
    private readonly link: Link,
    private readonly timeoutMs: number,
  ) {}

  open(spec: RuleSpec, _table: number, host: StoreContext): void {
    this.rules.set(spec, { number: this.link.numberOf(spec), host })
  }

  decide(call: Call): void {
    const { checks } = call
    const { host } = this.ruleOf(checks[0]!.rule)
    const time = timeOf(host)
    const batch = this.link.batchFor(this.timeoutMs)
    batch.calls.push(call.peek ? PEEK : CONSUME, time, checks.length)
    for (const check of checks) writeCheck(batch.calls, this.ruleOf(check.rule).number, check)
    batch.expectAnswers(call)
    batch.warnings.add(host.warnings)
  }

  async adjust(adjustments: readonly Adjustment[]): Promise<void> {
    const time = timeOf(this.ruleOf(adjustments[0]!.check.rule).host)
    const batch = this.link.batchFor(this.timeoutMs)
    for (const { check, delta } of adjustments) {
      batch.calls.push(ADJUST, time)
      writeCheck(batch.calls, this.ruleOf(check.rule).number, check)
      batch.calls.push(check.chargedAt, check.generation, delta)
    }
    await batch.confirmation()
  }

  reset(rule: CompiledRule, key: string): Promise<void> {
    return this.order(RESET, rule, key)
  }

  ban(rule: CompiledRule, key: string, durationMs: number): Promise<void> {
    return this.order(BAN, rule, key, durationMs)
  }

  probe(): Promise<void> {
    return this.link.batchFor(this.timeoutMs).confirmation()
  }

  diagnose(): string {
    return this.link.diagnose()
  }

  // The link has no background work, and must stay to undo charges whose answers come late.
  close(): void {}

  private ruleOf(rule: CompiledRule): LinkedRule {
    return this.rules.get(rule.spec)!
  }

  private order(verb: number, rule: CompiledRule, key: string, ...more: number[]): Promise<void> {
    const { number, host } = this.ruleOf(rule)
    const time = timeOf(host)
    const batch = this.link.batchFor(this.timeoutMs)
    batch.calls.push(verb, time, number, key, ...more)
    batch.warnings.add(host.warnings)
    return batch.confirmation()
  }
}
