// The mistakes of the route table are mistakes in the route that `wrap` is given, too.
import { expect, test } from 'vitest'
import { rateLimit } from 'weirkit/fetch'

const ok = () => new Response('ok')

test.each([
  [{ window: '1h' }, {}, 'has no `window`'],
  [{ shadow: true }, {}, "`mode: 'shadow'`"],
  [{ routes: { '/a': { name: 'login', limit: () => 1 } } }, {}, "shares the budget 'login'"],
  [{ algorithm: 'leaky-bucket' }, { algorithm: 'leaky-bucket' }, 'leaky bucket'],
])('under %j, wrap throws for a limit with %j', (options, route, message) => {
  expect(() => rateLimit(options).wrap(ok, { name: 'login', limit: 2, ...route })).toThrow(message)
})

test.each(['successes', () => true])('two handlers may share a name under one count: %s', async (count) => {
  const limiter = rateLimit({ key: () => 'ann', clock: () => 0 })
  const [first, second] = [1, 2].map(() => limiter.wrap(ok, { name: 'login', limit: 1, count }))
  await (await first(new Request('http://localhost/a'))).text()
  expect((await second(new Request('http://localhost/b'))).status).toBe(429)
})
