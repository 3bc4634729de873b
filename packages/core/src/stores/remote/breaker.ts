import type { Check } from '../../engine/check.js'
import type { Backend } from './backend.js'

const FAILURES_IN_A_ROW = 3
const PROBE_EVERY_MS = 200
const FIRST_PATIENCE_MS = 1000
const LONGEST_TIMER_MS = 2 ** 31 - 1

/** Decides when a store is down, and probes it in the background until it is back. */
export class Breaker {
  down = false
  /** The last failure. */
  cause: unknown = undefined
  private failures = 0
  private suspects: readonly Check[] = []
  private timer: NodeJS.Timeout | undefined = undefined

  constructor(
    private readonly backend: Backend,
    private readonly timeoutMs: number,
    private readonly onChange: () => void,
  ) {}

  succeeded(): void {
    this.failures = 0
  }

  failed(cause: unknown, suspects: readonly Check[]): void {
    if (this.down) return
    this.cause = cause
    if (++this.failures < FAILURES_IN_A_ROW) return
    this.down = true
    this.suspects = suspects
    this.probeIn(PROBE_EVERY_MS, FIRST_PATIENCE_MS)
    this.onChange()
  }

  /** Forgets an outage without a word. */
  clear(): void {
    clearTimeout(this.timer)
    this.down = false
    this.failures = 0
    this.suspects = []
  }

  private probeIn(delayMs: number, patienceMs: number): void {
    clearTimeout(this.timer)
    this.timer = setTimeout(() => this.probe(patienceMs), Math.min(delayMs, LONGEST_TIMER_MS)).unref()
  }

  private async probe(patienceMs: number): Promise<void> {
    // An unanswered probe can't be taken back. Doubling the wait keeps them from piling up.
    this.probeIn(patienceMs, patienceMs * 2)
    const sentAt = performance.now()
    try {
      await this.backend.probe(this.suspects)
    } catch {
      if (this.down) this.probeIn(PROBE_EVERY_MS, FIRST_PATIENCE_MS)
      return
    }
    if (!this.down) return
    // A late answer may be from a store that has just thawed, or from one that is still too slow.
    if (performance.now() - sentAt > this.timeoutMs) return this.probeIn(1, FIRST_PATIENCE_MS)
    this.clear()
    this.onChange()
  }
}
