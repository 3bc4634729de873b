import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { rig, useFakeTime, wait } from './rig.ts'

useFakeTime()

describe("when the user's clock throws", () => {
  const invalidClock = { code: 'WEIRKIT_INVALID_CLOCK' }

  function withClock() {
    const clock = { broken: false }
    const rule = { algorithm: 'concurrency', limit: 1, lease: '3s' }
    return { ...rig({ ...rule, clock: () => (clock.broken ? Number.NaN : Date.now()) }), clock }
  }

  test('a release still frees its slot', async () => {
    const { limiter, transport, clock } = withClock()
    const decision = await limiter.consume('k')
    clock.broken = true
    await decision.release()
    await wait(1)
    expect(transport.left('k', 1)).toBe(1)
  })

  test('a call that gets the error in place of its decision holds no slot', async () => {
    const { limiter, transport, clock } = withClock()
    clock.broken = true
    await expect(limiter.consume('k')).rejects.toMatchObject(invalidClock)
    await wait(1)
    expect(transport.left('k', 1)).toBe(1)
  })

  test('a lease is renewed until it is released, and no longer', async () => {
    const { limiter, transport, warnings, clock } = withClock()
    transport.leasesSlots = true
    const decision = await limiter.consume('k')
    clock.broken = true
    await wait(4200)
    await decision.release()
    await wait(10_000)
    // Four renewals, and the release.
    expect([transport.requests, warnings]).toEqual([['decide', ...Array(5).fill('renew')], []])
  })
})

test('each rule that loses slots has a warning of its own', async () => {
  const rules = ['a', 'b'].map((name) => ({ name, algorithm: 'concurrency', lease: '3s' }))
  const { calls, transport, warnings, breakDown } = rig({ rules })
  transport.leasesSlots = true
  await calls(5)
  await breakDown()
  await wait(10_000)
  expect(warnings).toEqual(['WEIRKIT_STORE_DOWN', 'WEIRKIT_LEASE_LOST', 'WEIRKIT_LEASE_LOST'])
})

test('a holder that was blocked for a whole lease hears so, even if it then releases at once', async () => {
  const { limiter, transport, warnings } = rig({ algorithm: 'concurrency', lease: '3s' })
  transport.leasesSlots = true
  const decision = await limiter.consume('k')
  // Time passes, and no timer runs.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 3001)
  onTestFinished(() => clock.mockRestore())
  await decision.release()
  expect(warnings).toEqual(['WEIRKIT_LEASE_LOST'])
})

describe('in an outage', () => {
  const passed = (decisions) => decisions.filter(({ allowed }) => allowed).length

  function leasing(limit, settings = {}) {
    const made = rig({ algorithm: 'concurrency', limit, lease: '10s' }, settings)
    made.transport.leasesSlots = true
    return made
  }

  test('a process counts the slots that it holds until it releases them', async () => {
    const { calls, breakDown } = leasing(3)
    const [first] = await calls(2)
    await breakDown()
    expect(passed(await calls(3))).toBe(1)
    await wait(10_000)
    expect(await calls(1)).toMatchObject([{ reason: 'limit', retryAfterMs: 1000 }])
    await wait(30_000)
    await first.release()
    expect(passed(await calls(3))).toBe(1)
  })

  test('they count against its share only once what it heard is a lease old', async () => {
    const { calls, breakDown } = leasing(8, { replicas: 4 })
    await calls(3)
    await breakDown()
    const [early] = await calls(1)
    await early.release()
    await wait(10_000)
    expect([early.allowed, passed(await calls(1))]).toEqual([true, 0])
  })

  test('slots that the store had lost before are not counted', async () => {
    const { calls, breakDown, transport } = leasing(3)
    await calls(2)
    transport.keepsLeases = false
    await wait(10_000)
    await breakDown()
    expect(passed(await calls(4))).toBe(3)
  })
})
