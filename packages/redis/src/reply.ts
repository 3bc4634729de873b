import type { Check } from '@weirkit/core/internal'
import { DETAILED, REASONS } from './protocol.js'

/** Reads the script's reply from front to back. A client may be set to give numbers as strings. */
export class Reply {
  /** Redis's time. */
  readonly now: number
  private position = 1

  /** @param sentAt when the request left, by `performance.now` */
  constructor(
    private readonly values: readonly unknown[],
    readonly sentAt: number,
  ) {
    this.now = Number(values[0])
  }

  /** The request came after its deadline, and nothing was done. */
  get late(): boolean {
    return this.values.length === 1
  }

  peek(): number {
    return Number(this.values[this.position])
  }

  next(): number {
    return Number(this.values[this.position++])
  }

  nextText(): string {
    return String(this.values[this.position++])
  }

  answer(check: Check): void {
    const { now } = this
    const code = this.next()
    const reason = REASONS[code % DETAILED]
    check.reason = reason
    check.available = this.next()
    check.decidedAt = now
    check.resetAt = now + this.next()
    check.retryAfterMs = reason === undefined ? 0 : reason === 'too-costly' ? Infinity : check.resetAt - now
    check.epoch = this.next()
    check.chargedAt = code < DETAILED ? now : now + this.next()
    check.delayMs = code < DETAILED ? 0 : this.next()
  }
}
