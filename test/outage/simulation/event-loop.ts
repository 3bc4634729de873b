/** What a turn of Node's event loop does, in order. */
const TIMERS = 0
const IO = 1
const IMMEDIATES = 2

const real = { setTimeout, clearTimeout, setImmediate, dateNow: Date.now }

/** Resolves once every promise callback that is due has run. */
const microtasksDone = () => new Promise((resolve) => process.nextTick(resolve))

const precedes = (a, b) => (a.at - b.at || a.phase - b.phase || a.number - b.number) < 0

/**
 * The event loops of several processes, on one fake clock. A process is any object. While its `stalledUntil`
 * lies ahead it runs nothing, and then its timers come before its I/O, as they do in Node.
 */
export class EventLoop {
  now = 0
  /** The process whose code is running, and so owns the timers that are set. */
  current = undefined
  /** The last is next. */
  events = []
  lastNumber = 0

  /** Runs `callback` in `process` as I/O. Without a process, it runs outside of all. */
  at(time, process, callback, phase = IO) {
    const event = { at: Math.max(time, this.now), phase, number: ++this.lastNumber, process, callback }
    this.insert(event)
    return event
  }

  /** Replaces the global timers and clocks while `prepare` runs, and then until `endsAt`. */
  async run(epochMs, endsAt, prepare) {
    globalThis.setTimeout = (callback, delayMs, ...args) =>
      this.at(this.now + Math.max(delayMs, 1), this.current, () => callback(...args), TIMERS)
    globalThis.clearTimeout = (event) => event && Object.assign(event, { callback: undefined })
    globalThis.setImmediate = (callback) => this.at(this.now, this.current, callback, IMMEDIATES)
    performance.now = () => this.now
    Date.now = () => epochMs + Math.floor(this.now)
    try {
      prepare()
      while (this.events.at(-1)?.at <= endsAt) {
        const event = this.events.pop()
        if (event.callback === undefined) continue
        if (event.process?.stalledUntil > event.at) {
          event.at = event.process.stalledUntil
          this.insert(event)
          continue
        }
        this.now = event.at
        this.current = event.process
        event.callback()
        if (event.process !== undefined) await microtasksDone()
      }
    } finally {
      const { dateNow, ...timers } = real
      Object.assign(globalThis, timers)
      Date.now = dateNow
      delete performance.now
    }
  }

  insert(event) {
    const { events } = this
    let index = events.length
    while (index > 0 && precedes(events[index - 1], event)) index--
    events.splice(index, 0, event)
  }
}
