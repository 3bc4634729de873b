import type { Check } from '@weirkit/core/internal/stores'
import { ANSWER, BRIEF_EPOCHS, REASONS } from './protocol.js'

/** Reads the script's reply from front to back. A client may be set to give numbers as strings. */
export class Reply {
  /** Redis's time. */
  readonly now: number
  private position = 1
  private lastResetAt = 0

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
    const first = this.next()
    const brief = first >= 0
    const reason = brief ? undefined : REASONS[ANSWER - first]
    check.reason = reason
    const spent = Math.floor(first / BRIEF_EPOCHS)
    check.available = brief ? check.capacity - spent : this.next()
    check.generation = brief ? (first - spent * BRIEF_EPOCHS) | 0 : this.next()
    if (!brief) this.lastResetAt = now + this.next()
    check.chargedAt = brief ? now : now + this.next()
    check.delayMs = brief ? 0 : this.next()
    check.decidedAt = now
    check.resetAt = this.lastResetAt
    check.retryAfterMs = reason === undefined ? 0 : reason === 'too-costly' ? Infinity : check.resetAt - now
  }
}
