// The migration guide's options for express-slow-down after 10 requests, with express-rate-limit after 20.
import { beforeEach, expect, test, vi } from 'vitest'
import { rateLimit } from 'weirkit/fetch'

const OPTIONS = {
  rules: [
    { name: 'slow', algorithm: 'token-bucket', limit: 10, window: '10s' },
    { name: 'stop', algorithm: 'sliding-log', limit: 20, window: '15m' },
  ],
  maxWait: '15s',
}

beforeEach(() => {
  vi.useFakeTimers({ now: 0 })
  return () => vi.useRealTimers()
})

/** Gives a function that sends a request, and resolves to the second in which it passed, or to its status. */
function client() {
  const handler = rateLimit(OPTIONS).wrap(() => new Response('ok'))
  return async () => {
    const { ok, status } = await handler(new Request('http://api.test/'))
    return ok ? Math.round(Date.now() / 1000) : status
  }
}

async function inTurn(send, count) {
  const answers = []
  while (answers.length < count) answers.push(await send())
  return answers
}

const atOnce = (send, count) => Promise.all(Array.from({ length: count }, send))

test.for([inTurn, atOnce])('%o: 10 pass at once, 10 more a second apart, and no more', async (sendAll) => {
  const send = client()
  const answers = sendAll(send, 25)
  await vi.advanceTimersByTimeAsync(14 * 60_000)
  expect(await answers).toEqual([...Array(10).fill(0), 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ...Array(5).fill(429)])
  expect(await send()).toBe(429)
  await vi.advanceTimersByTimeAsync(61_000)
  expect(await send()).toBe(901)
})
