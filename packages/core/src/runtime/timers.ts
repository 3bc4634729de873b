// Timers that work on Node, where they are objects, and on the Web, where they are numbers.
import { nodeProcess } from './node-process.js'

export type Timer = ReturnType<typeof setTimeout>

/** `setTimeout` fires at once for any longer delay. */
export const MAX_TIMER_MS: number = 2 ** 31 - 1

/** Says whether a timer keeps the process alive. On the Web that is not ours to choose. */
export function keepAlive(timer: Timer, keeps: boolean): Timer {
  if (keeps) timer.ref?.()
  else timer.unref?.()
  return timer
}

/** A timer for background work, which doesn't keep the process alive. */
export function backgroundTimer(callback: () => void, delayMs: number): Timer {
  return keepAlive(setTimeout(callback, Math.min(delayMs, MAX_TIMER_MS)), false)
}

/** Calls back once the event loop has read its sockets. */
export function afterIo(callback: () => void): void {
  if (nodeProcess && typeof setImmediate === 'function') setImmediate(callback)
  else setTimeout(callback, 0)
}
