// What waits for a remote store: a decision, which always gets an answer, and an errand, which may fail.

import { type Adjustment, blankCopy, type Check, refuses } from '../../engine/check.js'
import { codedError, messageOf } from '../../errors.js'
import { ignore } from '../../runtime/promises.js'
import type { Warnings } from '../../runtime/warnings.js'
import type { Backend, Call } from './backend.js'
import type { Breaker } from './breaker.js'
import { type Deadlines, Waiter } from './deadlines.js'
import type { Fallback } from './fallback.js'

/** What the calls of one limiter share. */
export interface Line {
  readonly kind: string
  readonly backend: Backend
  readonly breaker: Breaker
  readonly deadlines: Deadlines
  readonly fallback: Fallback
  readonly warnings: Warnings
}

function timeoutError({ timeoutMs }: Deadlines): Error {
  return codedError('WEIRKIT_STORE_TIMEOUT', `No answer within ${timeoutMs} ms.`)
}

/** What would take back the charges that the answers in `checks` stand for. Marks them as taken back. */
export function undoing(checks: readonly Check[]): Adjustment[] {
  if (checks.some(refuses)) return []
  const charged = checks.filter((check) => check.reason === undefined && check.cost > 0)
  for (const check of charged) check.charged = 0
  return charged.map((check) => ({ check, delta: -check.cost }))
}

export class PendingDecision extends Waiter implements Call {
  constructor(
    private readonly line: Line,
    public checks: readonly Check[],
    readonly peek: boolean,
    private readonly resolve: () => void,
    private readonly reject: (error: unknown) => void,
  ) {
    super()
  }

  answered(): void {
    const { deadlines, breaker, fallback, backend } = this.line
    if (deadlines.remove(this)) {
      breaker.succeeded()
      try {
        fallback.hear(this.checks)
        this.resolve()
        return
      } catch (error) {
        // Only the user's clock can throw.
        this.reject(error)
      }
    }
    const refunds = this.peek ? [] : undoing(this.checks)
    if (refunds.length > 0) backend.adjust(refunds).catch(ignore)
  }

  failed(error: unknown): void {
    if (this.line.deadlines.remove(this)) this.giveUp(error)
  }

  failedAlone(error: unknown): void {
    const { deadlines, warnings, kind } = this.line
    if (!deadlines.remove(this)) return
    this.fallBack()
    warnings.once(
      'WEIRKIT_UNREADABLE_KEY',
      `The ${kind} store can't read a key, so its calls are decided as \`whenDown\` says. \`reset\` removes it. ${messageOf(error)}`,
      error,
    )
  }

  timedOut(): void {
    this.giveUp(timeoutError(this.line.deadlines))
  }

  private giveUp(error: unknown): void {
    this.fallBack()
    this.line.breaker.failed(error, this.checks)
  }

  private fallBack(): void {
    const { checks } = this
    this.checks = checks.map(blankCopy)
    try {
      this.line.fallback.decide(checks, this.peek)
      this.resolve()
    } catch (error) {
      this.reject(error)
    }
  }
}

class Errand extends Waiter {
  constructor(readonly timedOut: () => void) {
    super()
  }
}

/** Settles as `work` does, or rejects at the timeout. */
export function inTime(deadlines: Deadlines, work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const errand = new Errand(() => reject(timeoutError(deadlines)))
    deadlines.add(errand)
    work.then(resolve, reject).then(() => deadlines.remove(errand))
  })
}
