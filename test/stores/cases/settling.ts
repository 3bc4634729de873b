import { describe, expect, test } from 'vitest'
import { passed } from '../rig.ts'

export function settlingCases({ setup, algorithms }) {
  describe.each(algorithms)('%s', (algorithm) => {
    test('replaces the charge, once', async () => {
      const { limiter } = await setup({ algorithm, limit: 10 })
      const decision = await limiter.consume('k', 6)
      await decision.settle(2)
      await decision.settle(0)
      expect((await limiter.peek('k')).remaining).toBe(8)
    })

    test('a refund lets a refused call through at once', async () => {
      const { limiter } = await setup({ algorithm, limit: 1 })
      const [first, refused] = [await limiter.consume('k'), await limiter.consume('k')]
      await refused.settle(0)
      expect((await limiter.consume('k')).allowed).toBe(false)
      await first.settle(0)
      expect((await limiter.consume('k')).allowed).toBe(true)
    })

    test('an excess is charged past the limit, and cost 0 still passes', async () => {
      const { limiter } = await setup({ algorithm, limit: 10 })
      await (await limiter.consume('k')).settle(25)
      expect(await limiter.consume('k')).toMatchObject({ allowed: false, remaining: 0 })
      expect(await limiter.consume('k', 0)).toMatchObject({ allowed: true, remaining: 0 })
    })

    test('a refund after a reset credits nothing', async () => {
      const { limiter } = await setup({ algorithm, limit: 10 })
      const before = await limiter.consume('k', 5)
      await limiter.reset('k')
      await limiter.consume('k', 7)
      await before.settle(0)
      expect((await limiter.peek('k')).remaining).toBe(3)
    })

    test('a refund of a charge that has expired credits nothing', async () => {
      const { limiter, wait } = await setup({ algorithm, limit: 10 })
      const old = await limiter.consume('k', 5)
      await wait(120_000)
      await limiter.consume('k', 7)
      await old.settle(0)
      expect((await limiter.peek('k')).remaining).toBe(3)
    })
  })

  test('charged at 0:59 and refunded at 1:01, the new fixed window admits exactly its limit', async () => {
    const { limiter, calls, wait } = await setup({ algorithm: 'fixed-window', limit: 3 })
    await wait(59_000)
    const decision = await limiter.consume('k')
    await wait(2000)
    await limiter.consume('k')
    await decision.settle(0)
    expect(1 + passed(await calls(5))).toBe(3)
  })

  test('a bucket carries debt until it is repaid, and a window forgets it', async () => {
    const { limiter, wait } = await setup({
      rules: [
        { name: 'bucket', algorithm: 'token-bucket', limit: 10 },
        { name: 'window', algorithm: 'fixed-window', limit: 10 },
      ],
    })
    await (await limiter.consume('k')).settle(39)
    await wait(60_000)
    expect((await limiter.consume('k')).rules).toMatchObject([{ retryAfterMs: 120_000 }, { remaining: 10 }])
  })

  test('rules with a cost of their own settle by name, and those left out stay open', async () => {
    const { limiter } = await setup({
      rules: [
        { name: 'requests', limit: 10 },
        { name: 'tokens', limit: 1000, cost: 400 },
      ],
    })
    const left = async () => (await limiter.peek('k')).rules.map((rule) => rule.remaining)
    const decision = await limiter.consume('k')
    await expect(decision.settle(5)).rejects.toMatchObject({ code: 'WEIRKIT_AMBIGUOUS_SETTLE' })
    await expect(decision.settle({ tokens: 1, typo: 1 })).rejects.toMatchObject({
      code: 'WEIRKIT_UNKNOWN_RULE',
    })
    await decision.settle({ tokens: 150 })
    expect(await left()).toEqual([9, 850])
    await decision.settle(0)
    expect(await left()).toEqual([10, 850])
  })
}
