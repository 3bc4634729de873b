import { expect, test, vi } from 'vitest'
import { createLimiter } from 'weirkit'
import { rig, useFakeTime, wait } from './rig.ts'

useFakeTime()

test('a call waits for the timeout and no longer', async () => {
  const { limiter, puppet } = rig()
  puppet.mode = 'frozen'
  const answered = vi.fn()
  limiter.consume('k').then(answered)
  await wait(249)
  expect(answered).not.toHaveBeenCalled()
  await wait(2)
  expect(answered.mock.calls).toMatchObject([[{ allowed: true, degraded: true }]])
})

test('a thousand calls in flight share one timer', async () => {
  const { limiter, puppet } = rig()
  puppet.mode = 'frozen'
  const before = vi.getTimerCount()
  for (let i = 0; i < 1000; i++) limiter.consume(`k${i}`)
  expect(vi.getTimerCount()).toBe(before + 1)
})

test('a reply that is read just after the timer fires is in time', async () => {
  const { limiter, puppet } = rig()
  puppet.mode = 'frozen'
  const decision = limiter.consume('k')
  setTimeout(() => puppet.thaw(), 250)
  await wait(300)
  expect((await decision).degraded).toBe(false)
})

test.each(['sliding-window', 'concurrency'])(
  '%s: a late reply is undone, and changes no answer',
  async (algorithm) => {
    const { limiter, puppet } = rig({ algorithm, limit: 10 }, { replicas: 2 })
    puppet.mode = 'frozen'
    const pending = limiter.consume('k')
    await wait(300)
    puppet.thaw()
    await wait(1)
    expect(puppet.requests).toEqual(['decide', 'adjust'])
    expect(puppet.left('k', 10)).toBe(10)
    expect((await pending).rules[0].remaining).toBe(4)
  },
)

test('three failures in a row stop the waiting, and a probe ends the outage, each with one warning', async () => {
  const { calls, puppet, warnings } = rig()
  for (const mode of ['broken', 'broken', 'up', 'broken', 'broken']) {
    puppet.mode = mode
    await calls(1)
  }
  expect(warnings).toEqual([])
  await calls(1)
  puppet.requests = []
  await calls(50)
  await wait(5000)
  expect(new Set(puppet.requests)).toEqual(new Set(['probe']))

  puppet.mode = 'up'
  await wait(200)
  expect((await calls(1))[0]).toMatchObject({ degraded: false, remaining: 98 })
  expect(warnings).toEqual(['WEIRKIT_STORE_DOWN', 'WEIRKIT_STORE_RECOVERED'])
})

test('probes that get no answer do not pile up, and a thaw is noticed at once', async () => {
  const { calls, puppet, breakDown } = rig()
  await breakDown()
  puppet.mode = 'frozen'
  await wait(3_600_000)
  expect(puppet.held.length).toBeLessThan(15)
  puppet.thaw()
  await wait(5)
  expect((await calls(1))[0].degraded).toBe(false)
})

test('a store that answers slower than the timeout stays down', async () => {
  const { puppet, warnings, breakDown } = rig()
  await breakDown()
  puppet.probe = () => new Promise((resolve) => setTimeout(resolve, 300))
  await wait(5000)
  expect(warnings).toEqual(['WEIRKIT_STORE_DOWN'])
})

test('a bad key fails its own decisions, and is no outage', async () => {
  const { calls, puppet, warnings } = rig({ limit: 4 })
  puppet.badKey = 'bad'
  expect((await calls(5, 'bad')).at(-1)).toMatchObject({ reason: 'limit', degraded: true })
  expect((await calls(1))[0].degraded).toBe(false)
  expect(warnings).toEqual(['WEIRKIT_UNREADABLE_KEY'])
})

test('reset and ban reject when the store is down; settle and release warn', async () => {
  const { limiter, calls, puppet, warnings, breakDown } = rig()
  const unavailable = { code: 'WEIRKIT_STORE_UNAVAILABLE' }
  const [first, second] = await calls(2)
  puppet.mode = 'frozen'
  const waiting = [expect(limiter.reset('k')).rejects.toMatchObject(unavailable), first.settle(0)]
  await wait(251)
  await Promise.all(waiting)
  await breakDown()
  await expect(limiter.ban('k', '1m')).rejects.toMatchObject(unavailable)
  await second.settle(5)
  expect(warnings).toEqual(['WEIRKIT_SETTLE_LOST', 'WEIRKIT_STORE_DOWN'])
})

test('every limiter on a store hears of its outage, and the last to close stops the probe', async () => {
  const { store, limiter, puppet, breakDown } = rig()
  await breakDown()
  const onWarning = vi.fn()
  const late = createLimiter({ store, name: 'late', whenDown: 'deny', onWarning })
  expect(onWarning.mock.calls).toMatchObject([[{ code: 'WEIRKIT_STORE_DOWN' }]])
  expect((await late.consume('k')).reason).toBe('unavailable')
  await Promise.all([limiter.close(), late.close()])
  await wait(5000)
  expect(puppet.requests).toEqual([])
})
