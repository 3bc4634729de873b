import { backgroundTimer, type Timer } from '../../runtime/timers.js'

const FAILURES_IN_A_ROW = 3
const PROBE_EVERY_MS = 200
const FIRST_BACKOFF_MS = 1000
/** A probe may be lost for good, and then only the next can end the outage. */
const LONGEST_BACKOFF_MS = 60_000

/** The circuit breaker of one partition: it decides when that is down, and probes it until it is back. */
export class Breaker {
  down = false
  /** The failures since the last success, and the latest of them. */
  failures = 0
  cause: unknown = undefined
  private timer: Timer | undefined = undefined
  private probing = false
  private backoffMs = FIRST_BACKOFF_MS

  /** @param sendProbe resolves if the partition answers in time, and rejects if not */
  constructor(
    private readonly sendProbe: () => Promise<void>,
    private readonly onChange: () => void,
  ) {}

  succeeded(): void {
    if (!this.down) this.failures = 0
  }

  failed(cause: unknown): void {
    if (this.down) return
    this.cause = cause
    if (++this.failures < FAILURES_IN_A_ROW) return
    this.down = true
    this.probeIn(PROBE_EVERY_MS)
    this.onChange()
  }

  /** A late reply may be from a store that has just thawed, or from one that is still too slow. */
  repliedLate(): void {
    if (this.down) this.probeIn(1)
  }

  /** Forgets an outage without announcing its end. */
  clear(): void {
    clearTimeout(this.timer)
    this.down = false
    this.failures = 0
  }

  private probeIn(delayMs: number, backoffMs = FIRST_BACKOFF_MS): void {
    clearTimeout(this.timer)
    this.backoffMs = backoffMs
    this.timer = backgroundTimer(() => this.probe(), delayMs)
  }

  private async probe(): Promise<void> {
    if (this.probing) return
    this.probing = true
    try {
      await this.sendProbe()
      if (!this.down) return
      this.clear()
      this.onChange()
    } catch (error) {
      if (!this.down) return
      // An unanswered probe can't be taken back. Doubling the wait keeps them from piling up in the client.
      const unanswered = Object(error).code === 'WEIRKIT_STORE_TIMEOUT'
      if (unanswered) this.probeIn(this.backoffMs, Math.min(this.backoffMs * 2, LONGEST_BACKOFF_MS))
      else this.probeIn(PROBE_EVERY_MS)
    } finally {
      this.probing = false
    }
  }
}
