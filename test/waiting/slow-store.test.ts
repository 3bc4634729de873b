// Waiting on a store that takes 60 ms to answer.
import { expect, test } from 'vitest'
import { elapsed, logged, pass, useFakeTime, watchedStore } from './rig.ts'

useFakeTime()

const slowStore = () => watchedStore(() => 30)
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

/** Calls `call` every `everyMs` for ten seconds. */
async function offer(everyMs, call) {
  while (elapsed() < 10_000) {
    call()
    await pass(everyMs)
  }
}

test('under overload, slots stay in use though the call at the front is always nearly out of time', async () => {
  const { limiter } = logged({ store: slowStore(), algorithm: 'concurrency', limit: 10, maxWait: '2s' })
  const starts = []
  const waitsMs = []
  await offer(10, () => {
    const calledAt = elapsed()
    const ended = () => waitsMs.push(elapsed() - calledAt)
    const work = () => {
      starts.push(elapsed())
      ended()
      return sleep(150)
    }
    limiter.run('k', work).catch(ended)
  })
  // A job and its round trip take 210 ms, so ten slots allow 238 in the last five seconds.
  expect(starts.filter((at) => at >= 5000).length).toBeGreaterThan(150)
  expect(Math.max(...waitsMs)).toBeLessThanOrEqual(2060)
})

test('a leaky bucket keeps its pace, though several calls are due in one round trip', async () => {
  const { limiter } = logged({ store: slowStore(), algorithm: 'leaky-bucket', limit: 100, window: '1s' })
  const starts = []
  await offer(5, () => limiter.run('k', () => starts.push(elapsed())).catch(() => {}))
  const steady = starts.filter((at) => at >= 1000)
  expect(new Set(steady.slice(1).map((at, i) => at - steady[i]))).toEqual(new Set([10]))
})
