/** What a turn of Node's event loop does, in order. */
export const TIMERS = 0
export const IO = 1
export const IMMEDIATES = 2

/** Resolves once every promise callback that is due has run. */
const microtasksDone = () => new Promise((resolve) => process.nextTick(resolve))

const precedes = (a, b) => (a.at - b.at || a.phase - b.phase || a.number - b.number) < 0

/** Something that is due. It is also what `setTimeout` returns. */
class Event {
  keepsAlive = true

  constructor(at, phase, number, process, callback) {
    Object.assign(this, { at, phase, number, process, callback })
  }

  ref() {
    this.keepsAlive = true
    return this
  }

  unref() {
    this.keepsAlive = false
    return this
  }
}

/**
 * The event loops of several processes, on one fake clock. While a process's `stalledUntil` lies ahead it runs
 * nothing, and then its timers come before its I/O, as they do in Node. Once it is `dead` it never runs again.
 */
export class EventLoop {
  now = 0
  /** The process whose code is running, and so owns the timers that are set. */
  current = undefined
  /** The last is next. */
  events = []
  lastNumber = 0

  /** Runs `callback` in `process`. Without a process, it runs outside of all, as the store does. */
  at(time, process, callback, phase = IO) {
    const event = new Event(Math.max(time, this.now), phase, ++this.lastNumber, process, callback)
    this.insert(event)
    return event
  }

  timersOf(process) {
    return this.events.filter(
      (event) => event.process === process && event.phase === TIMERS && event.callback,
    )
  }

  async runUntil(time) {
    for (let inThisInstant = 0; this.events.at(-1)?.at <= time; inThisInstant++) {
      const event = this.events.pop()
      if (event.callback === undefined || event.process?.dead) continue
      if (event.process?.stalledUntil > event.at) {
        event.at = event.process.stalledUntil
        this.insert(event)
        continue
      }
      if (event.at > this.now) inThisInstant = 0
      if (inThisInstant > 100_000) throw new Error('A process spins, and time stands still.')
      this.now = event.at
      this.current = event.process
      event.callback()
      if (event.process !== undefined) await microtasksDone()
    }
    this.now = time
  }

  insert(event) {
    const { events } = this
    let index = events.length
    while (index > 0 && precedes(events[index - 1], event)) index--
    events.splice(index, 0, event)
  }
}
