import type { Table } from './table.js'

const IDLE_MS = 1000
/** The most keys looked at in one turn of the event loop. */
const STEP = 16_384
/** The keys looked at for each key added. More than one, so expired keys go faster than new ones come. */
const STEP_PER_INSERT = 2

/** Drops expired keys in small steps: on one timer for the whole table, and a few with each new key. */
export class Sweeper {
  /** The clock of each limiter on the table, and how many limiters use it. */
  private readonly clocks = new Map<() => number, number>()
  private hand = 0
  private timer: NodeJS.Timeout | undefined = undefined

  constructor(private readonly table: Table) {}

  attach(clock: () => number): void {
    this.clocks.set(clock, (this.clocks.get(clock) ?? 0) + 1)
    if (this.timer === undefined) Sweeper.schedule(new WeakRef(this), IDLE_MS)
  }

  detach(clock: () => number): void {
    const users = this.clocks.get(clock)! - 1
    if (users > 0) this.clocks.set(clock, users)
    else this.clocks.delete(clock)
    if (this.clocks.size > 0) return
    clearTimeout(this.timer)
    this.timer = undefined
  }

  /** Keeps a table small where timers never get to run, as in a replay of a log. */
  afterInserts(count: number, now: number): void {
    this.sweep(count * STEP_PER_INSERT, this.clocks.size > 1 ? this.earliestTime() : now)
  }

  // The timer holds the sweeper weakly, so a store that nobody closed can still be collected.
  private static schedule(reference: WeakRef<Sweeper>, delayMs: number): void {
    const sweeper = reference.deref()
    if (sweeper !== undefined) sweeper.timer = setTimeout(Sweeper.tick, delayMs, reference).unref()
  }

  private static tick(reference: WeakRef<Sweeper>): void {
    const sweeper = reference.deref()
    if (sweeper === undefined) return
    const dropped = sweeper.table.size === 0 ? 0 : sweeper.sweep(STEP, sweeper.earliestTime())
    Sweeper.schedule(reference, dropped > STEP / 16 ? 1 : IDLE_MS)
  }

  /** A key has expired only when it has on every limiter's clock. */
  private earliestTime(): number {
    try {
      return Math.min(...Array.from(this.clocks.keys(), (clock) => clock()))
    } catch {
      // A broken clock is reported by the calls that use it, not from a timer.
      return 0
    }
  }

  private sweep(steps: number, now: number): number {
    const { table } = this
    const before = table.size
    for (let left = Math.min(steps, before); left > 0; left--) {
      if (this.hand >= table.size) this.hand = 0
      if (table.expiresAt(this.hand) <= now) table.remove(this.hand)
      else this.hand++
    }
    return before - table.size
  }
}
