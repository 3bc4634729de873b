import { adminOf } from '@weirkit/core/internal'
import { expect, test } from 'vitest'
import { rateLimit } from 'weirkit/fetch'

/** How often `usage({ ip })` looks at the rules of a limiter with that many limited routes. */
async function looksAtRules(count) {
  const routes = Object.fromEntries(Array.from({ length: count }, (_, index) => [`/r${index}`, { limit: 5 }]))
  const limiter = rateLimit({ routes })
  let looks = 0
  for (const { compiled } of adminOf(limiter).resolver.rules) {
    const { spec } = compiled
    Object.defineProperty(compiled, 'spec', { get: () => ++looks && spec })
  }
  expect(await limiter.usage({ ip: '203.0.113.7' })).toHaveLength(count + 1)
  return looks
}

test('usage takes work in proportion to the number of routes', async () => {
  expect(await looksAtRules(1000)).toBeLessThanOrEqual(10 * (await looksAtRules(100)))
})
