import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { threadStore } from 'weirkit/workers'
import { START } from '../../stores/rig.ts'

function setup(maxKeys, options) {
  const time = { now: START }
  const warnings = []
  const store = threadStore({ maxKeys })
  const onWarning = (warning) => warnings.push(warning.code)
  const limiter = createLimiter({ store, clock: () => time.now, onWarning, ...options })
  const keys = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`)
  const passing = (some) => some.filter((key) => limiter.consumeSync(key).allowed).length
  return { store, limiter, time, warnings, keys, passing }
}

test('maxKeys keys are all remembered, however many have come and expired before', () => {
  const { time, warnings, keys, passing } = setup(2000, { algorithm: 'fixed-window', limit: 1 })
  for (let round = 0; round < 20; round++) {
    const clients = keys(`round ${round} client `, 2000)
    expect([passing(clients), passing(clients)]).toEqual([2000, 0])
    time.now += 60_000
  }
  expect(warnings).toEqual([])
})

test('keys that differ in one place, or only in length, have their own budgets', () => {
  const { passing } = setup(20_000, { limit: 1 })
  const clients = []
  for (let length = 1; length <= 128; length++) {
    clients.push('a'.repeat(length), '\0'.repeat(length))
    for (let place = 0; place < length; place++) clients.push(`${'a'.repeat(place)}š`.padEnd(length, 'a'))
  }
  expect([passing(clients), passing(clients), passing(clients)]).toEqual([clients.length, 0, 0])
})

test('maxKeys keys that differ only in bit 15 of their characters are all remembered', () => {
  const count = 2 ** 19
  const { store, warnings, passing } = setup(count, { limit: 1 })
  // With a random seed, a set of this large a table would overflow by chance in one run of 300.
  new Uint8Array(store.handle, 64, 516).set(createHash('shake256', { outputLength: 516 }).digest())
  let clients = ['']
  while (clients.length < count) clients = clients.flatMap((key) => [`${key}a`, `${key}\u8061`])
  expect([passing(clients), passing(clients)]).toEqual([count, 0])
  expect(warnings).toEqual([])
})

test('keys whose hashes are equal have their own budgets', () => {
  const { store, keys, passing } = setup(100, { limit: 1 })
  // The seed follows the header. With one of zeros, every key has the same hash.
  new Int32Array(store.handle, 64, 129).fill(0)
  const clients = keys('client ', 60)
  expect([passing(clients), passing(clients)]).toEqual([60, 0])
  expect(passing(keys('more ', 100))).toBe(100)
  expect(passing(keys('more ', 100))).toBeGreaterThan(0)
})

test('each table has a seed of its own', () => {
  const seed = () => [...new Int32Array(threadStore({ maxKeys: 1 }).handle, 64, 129)]
  expect(seed()).not.toEqual(seed())
})

test.each(['sliding-window', 'fixed-window', 'token-bucket'])(
  '%s: a flood washes out no key that is throttled, banned or well used, and new keys are still limited',
  async (algorithm) => {
    const { limiter, warnings, keys, passing } = setup(1000, { algorithm, limit: 10 })
    const throttled = keys('throttled ', 200)
    for (let i = 0; i < 10; i++) passing(throttled)
    await limiter.ban('banned', '1h')
    limiter.consumeSync('well used', 4)

    expect(passing(keys('flood ', 50_000))).toBe(50_000)
    expect(passing(throttled)).toBe(0)
    expect(limiter.consumeSync('banned').reason).toBe('banned')
    expect(limiter.consumeSync('well used', 0).remaining).toBe(6)
    expect(passing(Array(20).fill('newcomer'))).toBe(10)
    expect(warnings).toEqual([])
  },
)

test('when all keys are throttled, the soonest free go first and bans last, with one warning', async () => {
  const { limiter, time, warnings, keys, passing } = setup(100, { algorithm: 'token-bucket', limit: 1 })
  await limiter.ban('banned', '1h')
  passing(['early'])
  time.now += 1000
  await limiter.consumeSync('in debt').settle(50)
  expect(passing(keys('flood ', 5000))).toBe(5000)
  expect(['banned', 'in debt', 'early'].map((key) => limiter.consumeSync(key).reason)).toEqual([
    'banned',
    'limit',
    undefined,
  ])
  expect(warnings).toEqual(['WEIRKIT_STORE_FULL'])
})

test("a call's own keys never evict each other", () => {
  const rules = Array.from({ length: 16 }, (_, index) => ({ name: `r${index}`, limit: 2 }))
  const { limiter, keys } = setup(1, { rules })
  for (const key of keys('client ', 200)) {
    limiter.consumeSync(key)
    expect(limiter.consumeSync(key, 0).rules.map((rule) => rule.remaining)).toEqual(Array(16).fill(1))
  }
})

test('a table that overflows with held slots leaks none', async () => {
  const { limiter, warnings, keys } = setup(1, { algorithm: 'concurrency', limit: 1 })
  const clients = keys('client ', 2000)
  const decisions = clients.map((key) => limiter.consumeSync(key))
  expect(decisions.every((decision) => decision.allowed)).toBe(true)
  for (const decision of decisions) await decision.release()
  for (const key of clients) expect((await limiter.peek(key)).remaining).toBe(1)
  expect(warnings).toEqual(['WEIRKIT_STORE_FULL'])
})
