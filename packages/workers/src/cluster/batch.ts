import type { Call, Warnings } from '@weirkit/core/internal/stores'
import { type Item, Reader, type Reply, readAnswer } from './protocol.js'

/** The calls that travel to the primary in one message, and those who wait for them. */
export class Batch {
  readonly calls: Item[] = []
  /** The number of calls. */
  size = 0
  /** How many rules the primary knows once it has read this batch. */
  rulesSent = 0
  readonly warnings: Set<Warnings> = new Set()
  private readonly decisions: Call[] = []
  private readonly errands: { resolve(): void; reject(error: unknown): void }[] = []

  /** @param timeoutMs the same for all its calls, since the primary drops a late batch as a whole */
  constructor(readonly timeoutMs: number) {}

  expectAnswers(call: Call): void {
    this.decisions.push(call)
  }

  /** Resolves when the primary has carried the batch out. */
  confirmation(): Promise<void> {
    return new Promise((resolve, reject) => this.errands.push({ resolve, reject }))
  }

  answer({ answers = [], baseTime = 0 }: Reply): void {
    const reader = new Reader(answers)
    for (const call of this.decisions) {
      for (const check of call.checks) readAnswer(reader, check, baseTime)
      call.answered()
    }
    for (const errand of this.errands) errand.resolve()
  }

  fail(error: unknown): void {
    for (const call of this.decisions) call.failed(error)
    for (const errand of this.errands) errand.reject(error)
  }
}
