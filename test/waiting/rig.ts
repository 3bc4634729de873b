import { afterEach, beforeEach, onTestFinished, vi } from 'vitest'
import { createLimiter, memoryStore } from 'weirkit'
import { START } from '../stores/rig.ts'

export function useFakeTime() {
  beforeEach(() => void vi.useFakeTimers({ now: START }))
  afterEach(() => void vi.useRealTimers())
}

export const pass = (ms) => vi.advanceTimersByTimeAsync(ms)
export const elapsed = () => Date.now() - START

/** Numbers from 0 to 1 that are the same in every run. */
export function seeded(seed) {
  let state = seed
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return state / 2 ** 32
  }
}

/**
 * A memory store that counts its decisions. With `latency` it is remote: each call takes that long each
 * way, so a function that varies makes calls overtake each other.
 */
export function watchedStore(latency = undefined) {
  const memory = memoryStore()
  const travel = () => new Promise((resolve) => (latency() > 0 ? setTimeout(resolve, latency()) : resolve()))
  const store = {
    kind: 'watched',
    decisions: 0,
    connect(context) {
      const connection = memory.connect(context)
      const run = (op) => {
        if (op.kind === 'decide') store.decisions++
        return connection.run(op)
      }
      async function runRemotely(op) {
        await travel()
        const result = run(op)
        await travel()
        return result
      }
      return {
        remote: latency !== undefined,
        open: (spec) => connection.open(spec),
        close: () => connection.close(),
        run: latency ? runRemotely : run,
      }
    },
  }
  return store
}

/** The two ways in which a store answers, in no time. */
export const STORES = [
  ['a local store', () => watchedStore()],
  ['a remote store', () => watchedStore(() => 0)],
]

/** A limiter, and a `call` that logs when each call starts, or how it fails, as `[name, ms, code?]`. */
export function logged(options) {
  const limiter = createLimiter(options)
  onTestFinished(() => void limiter.close())
  const log = []
  const call = (name, subject = 'k', callOptions = undefined) =>
    limiter.acquire(subject, callOptions).then(
      (decision) => log.push([name, elapsed()]) && decision,
      (error) => log.push([name, elapsed(), error.code ?? error]) && error,
    )
  return { limiter, log, call, timeOf: (name) => log.find((entry) => entry[0] === name)?.[1] }
}

export const bucket = (limit, more) => ({ algorithm: 'token-bucket', limit, window: '1s', ...more })
