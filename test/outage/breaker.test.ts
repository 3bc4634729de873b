import { describe, expect, test, vi } from 'vitest'
import { createLimiter } from 'weirkit'
import { rig, useFakeTime, wait } from './rig.ts'

useFakeTime()

test('a call waits for the timeout and no longer', async () => {
  const { limiter, transport } = rig()
  transport.mode = 'frozen'
  const answered = vi.fn()
  limiter.consume('k').then(answered)
  await wait(249)
  expect(answered).not.toHaveBeenCalled()
  await wait(2)
  expect(answered.mock.calls).toMatchObject([[{ allowed: true, degraded: true }]])
})

test('a thousand calls in flight share one timer', async () => {
  const { limiter, transport } = rig()
  transport.mode = 'frozen'
  const before = vi.getTimerCount()
  for (let i = 0; i < 1000; i++) limiter.consume(`k${i}`)
  expect(vi.getTimerCount()).toBe(before + 1)
})

test('a reply that is read just after the timer fires is in time', async () => {
  const { limiter, transport } = rig()
  transport.mode = 'frozen'
  const decision = limiter.consume('k')
  setTimeout(() => transport.thaw(), 250)
  await wait(300)
  expect((await decision).degraded).toBe(false)
})

test.each(['sliding-window', 'concurrency'])(
  '%s: the late charge of a call that was refused is undone, and changes no answer',
  async (algorithm) => {
    const { limiter, transport } = rig({ algorithm, limit: 10, whenDown: 'deny' })
    transport.mode = 'frozen'
    const pending = limiter.consume('k')
    await wait(300)
    transport.thaw()
    await wait(1)
    expect(transport.requests).toEqual(['decide', 'adjust'])
    expect(transport.left('k', 10)).toBe(10)
    expect((await pending).rules[0].remaining).toBe(0)
  },
)

describe.each(['sliding-window', 'concurrency'])('%s: a call that the fallback admitted', (algorithm) => {
  async function timedOut() {
    const { limiter, transport } = rig({ algorithm, limit: 10 }, { replicas: 2 })
    transport.mode = 'frozen'
    const pending = limiter.consume('k')
    await wait(300)
    return { transport, decision: await pending }
  }

  test('stays charged when the store charges it late, and settles there', async () => {
    const { transport, decision } = await timedOut()
    transport.thaw()
    await wait(1)
    expect([transport.left('k', 10), decision.rules[0].remaining]).toEqual([9, 4])
    await decision.settle(0)
    expect(transport.left('k', 10)).toBe(10)
  })

  test('is charged late only what it has been settled to', async () => {
    const { transport, decision } = await timedOut()
    await decision.settle(0)
    transport.thaw()
    await wait(1)
    expect([transport.requests, transport.left('k', 10)]).toEqual([['decide', 'adjust'], 10])
  })
})

test('three failures in a row stop the waiting, and a probe ends the outage, each with one warning', async () => {
  const { calls, transport, warnings } = rig()
  for (const mode of ['broken', 'broken', 'up', 'broken', 'broken']) {
    transport.mode = mode
    await calls(1)
  }
  expect(warnings.splice(0)).toEqual(['WEIRKIT_STORE_DEGRADED'])
  await calls(1)
  transport.requests = []
  await calls(50)
  await wait(5000)
  expect(new Set(transport.requests)).toEqual(new Set(['probe']))

  transport.mode = 'up'
  await wait(200)
  expect((await calls(1))[0]).toMatchObject({ degraded: false, remaining: 43 })
  expect(warnings).toEqual(['WEIRKIT_STORE_DOWN', 'WEIRKIT_STORE_RECOVERED'])
})

test('probes that get no answer slow to one a minute, and a thaw is noticed at once', async () => {
  const { calls, transport, breakDown } = rig()
  await breakDown()
  transport.mode = 'frozen'
  await wait(3_600_000)
  expect(transport.held.length).toBeLessThan(70)
  transport.thaw()
  await wait(5)
  expect((await calls(1))[0].degraded).toBe(false)
})

test('a long outage in which every probe was lost ends within a minute of the store being back', async () => {
  const { calls, transport, breakDown } = rig()
  await breakDown()
  transport.mode = 'frozen'
  await wait(2_100_000)
  transport.mode = 'up'
  await wait(61_000)
  expect((await calls(1))[0].degraded).toBe(false)
})

test('a store that answers slower than the timeout stays down', async () => {
  const { transport, warnings, breakDown } = rig()
  await breakDown()
  Object.assign(transport, { mode: 'up', latencyMs: 300 })
  await wait(5000)
  expect(warnings).toEqual(['WEIRKIT_STORE_DOWN'])
})

test('a bad key fails its own decisions, and is no outage', async () => {
  const { calls, transport, warnings } = rig({ limit: 4 })
  transport.badKey = 'bad'
  expect((await calls(5, 'bad')).at(-1)).toMatchObject({ reason: 'limit', degraded: true })
  expect((await calls(1))[0].degraded).toBe(false)
  expect(warnings).toEqual(['WEIRKIT_UNREADABLE_KEY'])
})

test('reset and ban reject when the store is down; settle and release warn', async () => {
  const { limiter, calls, transport, warnings, breakDown } = rig()
  const unavailable = { code: 'WEIRKIT_STORE_UNAVAILABLE' }
  const [first, second] = await calls(2)
  transport.mode = 'frozen'
  const waiting = [expect(limiter.reset('k')).rejects.toMatchObject(unavailable), first.settle(0)]
  await wait(251)
  await Promise.all(waiting)
  await breakDown()
  await expect(limiter.ban('k', '1m')).rejects.toMatchObject(unavailable)
  await second.settle(5)
  expect(warnings).toEqual(['WEIRKIT_SETTLE_LOST', 'WEIRKIT_STORE_DOWN'])
})

test('every limiter on a store hears of its outage, and the last to close stops the probe', async () => {
  const { store, limiter, transport, breakDown } = rig()
  await breakDown()
  const onWarning = vi.fn()
  const late = createLimiter({ store, name: 'late', whenDown: 'deny', onWarning })
  expect(onWarning.mock.calls).toMatchObject([[{ code: 'WEIRKIT_STORE_DOWN' }]])
  expect((await late.consume('k')).reason).toBe('unavailable')
  await Promise.all([limiter.close(), late.close()])
  await wait(5000)
  expect(transport.requests).toEqual([])
})

test('`close` waits for a settle on a frozen store for the timeout and no longer', async () => {
  const { limiter, calls, transport, warnings } = rig()
  const [decision] = await calls(1)
  transport.mode = 'frozen'
  decision.settle(0)
  const closed = vi.fn()
  limiter.close().then(closed)
  await wait(249)
  expect(closed).not.toHaveBeenCalled()
  await wait(2)
  expect([closed.mock.calls.length, warnings]).toEqual([1, ['WEIRKIT_SETTLE_LOST']])
})
