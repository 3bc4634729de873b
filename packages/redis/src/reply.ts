import type { Check } from '@weirkit/core/internal'
import type { Command } from '@weirkit/core/internal/stores'
import { ANSWER, LEASE_LOST, REASONS, RESETS_IN, SHORT_GENERATIONS } from './protocol.js'

/** Reads the script's reply from front to back. A client may be set to give numbers as strings. */
export class Reply {
  /** Redis's time. */
  readonly now: number
  private position = 1
  private lastResetAt = 0

  constructor(private readonly values: readonly unknown[]) {
    this.now = Number(values[0])
    if (!Number.isFinite(this.now)) throw new TypeError("The client's reply is not the script's.")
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

  /** Reads the outcome of a command that was carried out, and writes it into the command. */
  answer(command: Command): void {
    if (command.kind === 'lease') command.lost = this.next() === LEASE_LOST
    else if (command.kind === 'inspect') {
      this.next()
      command.status = { spent: this.next(), resetAt: this.next(), bannedUntil: this.next() }
    } else if (command.kind !== 'decide') this.next()
    else if (command.mode !== 'part') for (const check of command.checks) this.answerCheck(check)
    else {
      command.resetsBeforeCharge = command.checks.map((check) => {
        this.answerCheck(check)
        return this.now + this.next()
      })
    }
  }

  private answerCheck(check: Check): void {
    const { now } = this
    let first = this.next()
    if (first <= RESETS_IN) {
      this.lastResetAt = now + RESETS_IN - first
      first = this.next()
    }
    const short = first >= 0
    const reason = short ? undefined : REASONS[ANSWER - first]
    check.reason = reason
    const spent = Math.floor(first / SHORT_GENERATIONS)
    check.available = short ? check.capacity - spent : this.next()
    check.generation = short ? (first - spent * SHORT_GENERATIONS) | 0 : this.next()
    check.chargedAt = short ? now : now + this.next()
    check.delayMs = short ? 0 : this.next()
    check.decidedAt = now
    check.resetAt = this.lastResetAt
    check.retryAfterMs = reason === undefined ? 0 : reason === 'too-costly' ? Infinity : check.resetAt - now
  }
}
