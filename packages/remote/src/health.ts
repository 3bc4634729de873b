import type { Reporter } from './reporter.js'

/** Whether every partition of a store is up. It tells each open limiter when that changes. */
export class Health {
  /** When `up` last changed, in epoch ms. */
  since: number = Date.now()
  /** Hears of each partition that comes back, before any limiter does. */
  onBack: ((partition: number) => void) | undefined = undefined
  /** Why each partition that is down went down. */
  private readonly causes = new Map<number, unknown>()
  private readonly reporters = new Set<Reporter>()

  get up(): boolean {
    return this.causes.size === 0
  }

  isDown(partition: number): boolean {
    return this.causes.has(partition)
  }

  add(reporter: Reporter): void {
    this.reporters.add(reporter)
    if (!this.up) reporter.down(this.causes.values().next().value)
  }

  /** Returns whether that was the last open limiter. */
  remove(reporter: Reporter): boolean {
    return this.reporters.delete(reporter) && this.reporters.size === 0
  }

  wentDown(partition: number, cause: unknown): void {
    const wasUp = this.up
    this.causes.set(partition, cause)
    if (!wasUp) return
    this.since = Date.now()
    for (const reporter of [...this.reporters]) reporter.down(cause)
  }

  cameBack(partition: number): void {
    if (!this.causes.delete(partition)) return
    this.onBack?.(partition)
    if (!this.up) return
    this.since = Date.now()
    for (const reporter of [...this.reporters]) reporter.recovered()
  }
}
