import { expect, test } from 'vitest'

// The store's clock stands still until a test moves it, while a waiter asks again on a real timer.
export function waitingCases({ setup }) {
  test('waiters get a slot in turn, by priority', async () => {
    const { limiter } = await setup({ algorithm: 'concurrency', limit: 1 })
    const held = await limiter.acquire('k')
    const order = []
    const runs = [0, 0, 2, 1].map((priority, index) =>
      limiter.run('k', () => order.push(index), { priority }),
    )
    await held.release()
    await Promise.all(runs)
    expect(order).toEqual([2, 3, 0, 1])
    expect((await limiter.peek('k')).remaining).toBe(1)
  })

  test('a waiter starts no lockout, and shares its count with `consume`', async () => {
    const { limiter, wait } = await setup({ algorithm: 'token-bucket', limit: 1, window: 20, ban: ['1h'] })
    await limiter.consume('k')
    await expect(limiter.acquire('k', { maxWait: 0 })).rejects.toMatchObject({
      decision: { reason: 'limit', retryAfterMs: 20 },
    })
    const waiting = limiter.acquire('k')
    await wait(20)
    expect(await waiting).toMatchObject({ allowed: true, remaining: 0 })
    expect(await limiter.consume('k')).toMatchObject({ reason: 'banned', retryAfterMs: 3_600_000 })
  })

  test('a waiter waits through a lockout, and leaves the ladder where it was', async () => {
    const { limiter, calls, wait } = await setup({
      algorithm: 'token-bucket',
      limit: 1,
      window: 20,
      ban: [30, '1h'],
    })
    await calls(2)
    await expect(limiter.acquire('k', { maxWait: 0 })).rejects.toMatchObject({
      decision: { reason: 'banned' },
    })
    const waiting = limiter.acquire('k')
    await wait(30)
    await waiting
    expect((await limiter.consume('k')).retryAfterMs).toBe(3_600_000)
  })

  test('an abort while the store answers leaves no charge and no slot', async () => {
    const { limiter } = await setup({
      rules: [
        { name: 'rate', limit: 10 },
        { name: 'slots', algorithm: 'concurrency', limit: 1 },
      ],
    })
    const controller = new AbortController()
    const aborted = limiter.acquire('k', { cost: 10, signal: controller.signal })
    controller.abort()
    // A local store has admitted it by now.
    await aborted.then(
      (decision) => decision.settle(0),
      () => {},
    )
    expect((await limiter.acquire('k', { cost: 10, maxWait: '20s' })).allowed).toBe(true)
  })

  test("a leaky bucket's waiter is told of the rule's own capacity, and settles", async () => {
    const { limiter } = await setup({ algorithm: 'leaky-bucket', limit: 10, window: '10s' })
    const decision = await limiter.acquire('k', { cost: 4 })
    expect(decision).toMatchObject({ limit: 10, remaining: 6, delayMs: 0 })
    await expect(limiter.acquire('k', { maxWait: '1s' })).rejects.toMatchObject({
      decision: { limit: 10, remaining: 6, retryAfterMs: 4000 },
    })
    await decision.settle(1)
    expect(await limiter.consume('k')).toMatchObject({ allowed: true, delayMs: 1000 })
  })
}
