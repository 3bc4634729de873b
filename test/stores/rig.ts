import { onTestFinished } from 'vitest'
import { createLimiter } from 'weirkit'

export const RATE_ALGORITHMS = [
  'sliding-window',
  'fixed-window',
  'sliding-log',
  'token-bucket',
  'leaky-bucket',
]
export const ALGORITHMS = [...RATE_ALGORITHMS, 'calendar', 'concurrency']

/** A Monday at midnight UTC, so also the start of every second, minute and hour. */
export const START = Date.parse('2026-06-01T00:00:00Z')

/** The `open` of a store that reads the limiter's clock. */
export function onFakeClock(makeStore) {
  return () => {
    let now = START
    return {
      store: makeStore(),
      clock: () => now,
      setTime(time) {
        now = time
      },
    }
  }
}

/** A limiter on an empty store, with the clock still at `START`. */
export async function rig(open, options) {
  const { store, clock, setTime } = await open()
  const warnings = []
  let now = START
  await setTime(now)

  function another(more) {
    const limiter = createLimiter({
      store,
      clock,
      onWarning: (warning) => warnings.push(warning.code),
      ...more,
    })
    onTestFinished(() => limiter.close())
    return limiter
  }

  const limiter = another(options)
  return {
    limiter,
    another,
    warnings,
    async at(time) {
      now = time
      await setTime(now)
    },
    async wait(ms) {
      now += ms
      await setTime(now)
    },
    /** Makes `count` calls, one after another. */
    async calls(count, subject = 'k', cost = undefined) {
      const decisions = []
      for (let i = 0; i < count; i++) decisions.push(await limiter.consume(subject, cost))
      return decisions
    },
  }
}

export const passed = (decisions) => decisions.filter((decision) => decision.allowed).length
