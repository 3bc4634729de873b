// The timers of waiting calls. One call often sets or clears the timer of another. On Workers a timer ends
// with the request that set it, so there they are entries in a list, which every waiting request looks at.
import type { Timer } from '../runtime/timers.js'
import { ON_WORKERS } from '../runtime/workers.js'

interface Entry {
  readonly dueAt: number
  readonly callback: () => void
}

export type WaitTimer = Timer | Entry

const LOOK_EVERY_MS = 10
const entries = new Set<Entry>()
let firstDueAt = Infinity

/** Whole milliseconds on a clock that nobody can set. Every time in this folder is by it. */
export function steadyNow(): number {
  return Math.floor(performance.now())
}

export function setWaitTimer(callback: () => void, delayMs: number): WaitTimer {
  if (!ON_WORKERS) return setTimeout(callback, delayMs)
  const entry = { dueAt: steadyNow() + delayMs, callback }
  entries.add(entry)
  firstDueAt = Math.min(firstDueAt, entry.dueAt)
  return entry
}

export function clearWaitTimer(timer: WaitTimer | undefined): void {
  if (ON_WORKERS) entries.delete(timer as Entry)
  else clearTimeout(timer as Timer | undefined)
}

/** Keeps the timers running until a call's wait is over. Call it in that call's own request. */
export function runTimersUntil(ended: Promise<unknown>): void {
  if (!ON_WORKERS) return
  const interval = setInterval(fireDue, LOOK_EVERY_MS)
  ended.then(() => clearInterval(interval))
}

function fireDue(): void {
  const now = steadyNow()
  if (now < firstDueAt) return
  firstDueAt = Infinity
  for (const entry of [...entries]) {
    if (entry.dueAt > now) firstDueAt = Math.min(firstDueAt, entry.dueAt)
    else if (entries.delete(entry)) entry.callback()
  }
}
