import { describe, expect, test } from 'vitest'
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
    await expect(decision.release()).rejects.toMatchObject(invalidClock)
    await wait(1)
    expect(transport.left('k', 1)).toBe(1)
  })

  test('a call that gets the error in place of its decision holds no slot', async () => {
    const { limiter, transport, clock } = withClock()
    const pending = limiter.consume('k')
    clock.broken = true
    await expect(pending).rejects.toMatchObject(invalidClock)
    await wait(1)
    expect(transport.left('k', 1)).toBe(1)
  })

  test('a lease is renewed until it is released, and no longer', async () => {
    const { limiter, transport, warnings, clock } = withClock()
    transport.leasesSlots = true
    const decision = await limiter.consume('k')
    clock.broken = true
    await wait(4200)
    await expect(decision.release()).rejects.toMatchObject(invalidClock)
    await wait(10_000)
    // Four renewals, and the release.
    expect([transport.requests, warnings]).toEqual([['decide', ...Array(5).fill('lease')], []])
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
