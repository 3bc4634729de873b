import { expect, test, vi } from 'vitest'
import { createLimiter, memoryStore } from './index.js'

const clock = () => 0

test("mode 'shadow' counts, and refuses and delays nothing, a banned key included", async () => {
  const limiter = createLimiter({ mode: 'shadow', algorithm: 'leaky-bucket', limit: 2, clock })
  await limiter.ban('banned', '1h')
  const decisions = ['k', 'k', 'k', 'banned'].map((key) => limiter.consumeSync(key))
  expect(decisions).toMatchObject(Array(4).fill({ allowed: true, delayMs: 0 }))
  expect(decisions.map(({ rules }) => rules[0].allowed)).toEqual([true, true, false, false])
})

test("mode 'off' touches neither the store nor the app's functions, and still checks options", async () => {
  const [store, spy] = [memoryStore(), vi.fn()]
  const limiter = createLimiter({
    mode: 'off',
    store,
    limit: 0,
    key: spy,
    cost: spy,
    clock: spy,
    onDecision: spy,
  })
  await limiter.ban('k', '1h')
  const decision = await limiter.consume('k')
  await decision.settle({ default: 5 })
  expect([decision.allowed, store.size, spy.mock.calls]).toEqual([true, 0, []])
  expect(() => createLimiter({ mode: 'off', limit: -1 })).toThrow('`limit`')
  expect(() => createLimiter({ mode: 'dry' })).toThrow("'enforce', 'shadow', 'off'")
})
