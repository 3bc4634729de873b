import { expect, test } from 'vitest'
import { passed, START } from '../rig.ts'

export function slotCases({ setup }) {
  const slots = { algorithm: 'concurrency', limit: 3 }

  test('a call takes one slot whatever it costs, and none at cost 0', async () => {
    const { limiter, calls } = await setup(slots)
    const decisions = await calls(4, 'k', 50)
    expect(decisions[0]).toMatchObject({ remaining: 2, resetAt: START })
    expect(decisions[3]).toMatchObject({ reason: 'limit', retryAfterMs: 1000 })
    expect((await limiter.consume('k', 0)).allowed).toBe(true)
  })

  test('release frees its slot, once', async () => {
    const { calls } = await setup(slots)
    const [first, , , refused] = await calls(4)
    await refused.release()
    await first.release()
    await first.release()
    await first.settle(0)
    expect(passed(await calls(3))).toBe(1)
  })

  test("a rule's own cost takes several slots", async () => {
    const { limiter } = await setup({ rules: [{ ...slots, cost: (n) => n, key: () => 'k' }] })
    const two = await limiter.consume(2)
    expect((await limiter.consume(2)).reason).toBe('limit')
    expect((await limiter.consume(4)).reason).toBe('too-costly')
    await two.release()
    expect((await limiter.consume(3)).allowed).toBe(true)
  })

  test('release leaves rate rules charged, and settling a cost leaves the slot held', async () => {
    const { limiter } = await setup({
      rules: [
        { name: 'rate', limit: 10 },
        { name: 'slots', ...slots },
      ],
    })
    const left = async () => (await limiter.peek('k')).rules.map((rule) => rule.remaining)
    const decision = await limiter.consume('k')
    await decision.settle(4)
    expect(await left()).toEqual([6, 2])
    await decision.release()
    expect(await left()).toEqual([6, 3])
  })

  test('a refusal by another rule takes no slot', async () => {
    const { limiter, calls } = await setup({
      rules: [
        { name: 'rate', limit: 1 },
        { name: 'slots', ...slots },
      ],
    })
    await calls(5)
    expect((await limiter.peek('k')).rules[1].remaining).toBe(2)
  })

  test('a release from before a reset frees nobody else', async () => {
    const { limiter, calls } = await setup(slots)
    const [old] = await calls(1)
    await limiter.reset('k')
    await calls(3)
    await old.release()
    expect(passed(await calls(1))).toBe(0)
  })
}
