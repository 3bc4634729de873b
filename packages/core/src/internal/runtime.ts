// @internal Promises, timers, streams and warnings that work on Node and on the Web.
export { watchBody } from '../runtime/body-end.js'
export { systemClock } from '../runtime/clock.js'
export { andThen, ignore, isPromise, type MaybePromise } from '../runtime/promises.js'
export { afterIo, backgroundTimer, keepAlive, MAX_TIMER_MS, type Timer } from '../runtime/timers.js'
export { Warnings } from '../runtime/warnings.js'
export { ON_WORKERS } from '../runtime/workers.js'
