/** Something that must not wait longer than the timeout. It is its own node in the queue. */
export abstract class Waiter {
  waiting = false
  /** On the clock of `performance.now`. */
  dueAt = 0
  earlier: Waiter | undefined = undefined
  later: Waiter | undefined = undefined

  abstract timedOut(): void
}

/** A timer that is later than this was held up by the process itself. */
const STALL_MS = 10

/**
 * Times out many waiters on one timer. All wait equally long, so the queue is in order of deadline.
 * The timer keeps the process alive just while somebody waits.
 */
export class Deadlines {
  private first: Waiter | undefined = undefined
  private last: Waiter | undefined = undefined
  private timer: NodeJS.Timeout | undefined = undefined

  constructor(readonly timeoutMs: number) {}

  add(waiter: Waiter): void {
    waiter.waiting = true
    waiter.dueAt = performance.now() + this.timeoutMs
    waiter.earlier = this.last
    if (this.last !== undefined) this.last.later = waiter
    else {
      this.first = waiter
      if (this.timer === undefined) this.wakeAt(waiter.dueAt)
      else this.timer.ref()
    }
    this.last = waiter
  }

  /** Returns whether it was still waiting. */
  remove(waiter: Waiter): boolean {
    if (!waiter.waiting) return false
    const { earlier, later } = waiter
    if (earlier === undefined) this.first = later
    else earlier.later = later
    if (later === undefined) this.last = earlier
    else later.earlier = earlier
    waiter.waiting = false
    waiter.earlier = waiter.later = undefined
    if (this.first === undefined) this.timer?.unref()
    return true
  }

  private wakeAt(dueAt: number): void {
    this.timer = setTimeout(() => this.wake(dueAt), Math.ceil(dueAt - performance.now()) || 1)
  }

  // Timers run before sockets are read, so a reply may be waiting: expiry comes after the next read.
  // After a stall the request itself may only now be leaving, so it gets a moment more.
  private wake(expectedAt: number): void {
    const now = performance.now()
    const afterRead = () => setImmediate(() => this.expire(now))
    if (now - expectedAt < STALL_MS || this.first === undefined) afterRead()
    else this.timer = setTimeout(afterRead, Math.min(now - expectedAt, this.timeoutMs / 5))
  }

  private expire(now: number): void {
    for (let waiter = this.first; waiter !== undefined && waiter.dueAt <= now; waiter = this.first) {
      this.remove(waiter)
      waiter.timedOut()
    }
    this.timer = undefined
    if (this.first !== undefined) this.wakeAt(Math.max(this.first.dueAt, performance.now() + 1))
  }
}
