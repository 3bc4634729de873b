import { createHook } from 'node:async_hooks'
import { inspect } from 'node:util'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { createLimiter, memoryStore } from './index.js'

const clock = () => 0
const codeOf = (code) => expect.objectContaining({ code: `WEIRKIT_${code}` })

afterEach(() => vi.useRealTimers())

test('with no options, 100 a minute', () => {
  vi.useFakeTimers({ now: 0 })
  const limiter = createLimiter()
  expect(JSON.parse(JSON.stringify(limiter.consumeSync('k')))).toEqual({
    allowed: true,
    rule: 'default',
    limit: 100,
    remaining: 99,
    resetAt: 60_000,
    retryAfterMs: 0,
    delayMs: 0,
    degraded: false,
    rules: [
      {
        name: 'default',
        allowed: true,
        limit: 100,
        remaining: 99,
        resetAt: 60_000,
        retryAfterMs: 0,
        shadow: false,
      },
    ],
  })
  expect(inspect(limiter.consumeSync('k'))).toMatch(/remaining: 98.*rules: \[/s)
})

test('follows a Date.now that is faked after the limiter was built', () => {
  const limiter = createLimiter({ limit: 1 })
  vi.useFakeTimers({ now: 0 })
  expect([limiter.consumeSync('k').allowed, limiter.consumeSync('k').allowed]).toEqual([true, false])
  vi.setSystemTime(120_000)
  expect(limiter.consumeSync('k').allowed).toBe(true)
})

test('a decision in memory makes no promise, and after the first no timer', () => {
  const limiter = createLimiter({
    store: memoryStore({ maxKeys: 10 }),
    rules: [{ name: 'a' }, { name: 'b', algorithm: 'concurrency' }],
    onWarning() {},
  })
  limiter.consumeSync('first')
  const made = []
  const hook = createHook({ init: (_id, type) => made.push(type) }).enable()
  for (let i = 0; i < 100; i++) limiter.consumeSync(`k${i}`)
  Promise.resolve()
  hook.disable()
  expect(made).toEqual(['PROMISE'])
})

describe('functions of the subject', () => {
  test('key, limit, burst and cost may each be async, and each is asked once', async () => {
    const key = vi.fn(async (user) => user.id)
    const limit = vi.fn(async (user) => user.plan)
    const limiter = createLimiter({
      clock,
      key,
      cost: async () => 2,
      rules: [
        { name: 'calls', limit },
        {
          name: 'bucket',
          algorithm: 'token-bucket',
          limit,
          burst: async () => 50,
          cost: async (user) => user.size,
        },
      ],
    })
    const { rules } = await limiter.consume({ id: 7, plan: 10, size: 30 })
    expect(rules.map(({ limit, remaining }) => [limit, remaining])).toEqual([
      [10, 8],
      [50, 20],
    ])
    expect([key.mock.calls.length, limit.mock.calls.length]).toEqual([1, 1])
    expect((await limiter.consume({ id: 7, plan: 10, size: 1 }, 5)).rules[0].remaining).toBe(3)
  })

  test('async lookups run side by side', async () => {
    const asked = []
    const lookup = (name) => () => new Promise((resolve) => asked.push([name, resolve]))
    const decision = createLimiter({
      rules: ['a', 'b'].map((name) => ({ name, limit: lookup(name) })),
    }).consume('k')
    expect(asked.map(([name]) => name)).toEqual(['a', 'b'])
    for (const [, resolve] of asked) resolve(5)
    expect((await decision).remaining).toBe(4)
  })

  test('with no rule that applies, a call passes unlimited', async () => {
    const limit = vi.fn()
    const rules = [
      { name: 'a', key: () => false, limit },
      { name: 'b', limit: Infinity },
    ]
    const decision = await createLimiter({ clock, rules }).consume('k')
    expect(decision).toMatchObject({
      allowed: true,
      rule: '',
      limit: Infinity,
      remaining: Infinity,
      rules: [],
    })
    expect(limit).not.toHaveBeenCalled()
    await decision.settle({ a: 5 })
  })

  test('consumeSync refuses an async callback, and charges nothing', async () => {
    const limiter = createLimiter({ limit: async () => 1 })
    expect(() => limiter.consumeSync('k')).toThrow(codeOf('NOT_SYNC'))
    expect(() => createLimiter({ key: () => Promise.reject(new Error('unseen')) }).consumeSync('k')).toThrow(
      codeOf('NOT_SYNC'),
    )
    expect((await limiter.consume('k')).allowed).toBe(true)
  })
})

describe('a bad value at call time throws, and charges nothing', () => {
  test.each([Number.NaN, -1, Infinity, '5', undefined, null])('cost %s', async (bad) => {
    let cost = bad
    const limiter = createLimiter({ clock, limit: 1, cost: () => cost })
    await expect(limiter.consume('k')).rejects.toThrow(codeOf('INVALID_COST'))
    cost = 1
    const decision = await limiter.consume('k')
    await expect(decision.settle(bad)).rejects.toThrow(codeOf('INVALID_COST'))
    expect([decision.allowed, limiter.consumeSync('k').allowed]).toEqual([true, false])
  })

  test.each([undefined, null, {}, Number.NaN, true])('key %s', async (bad) => {
    const limiter = createLimiter({ clock, rules: [{ name: 'first', key: () => 'k' }, { name: 'second' }] })
    expect(() => limiter.consumeSync(bad)).toThrow(codeOf('INVALID_KEY'))
    expect(limiter.consumeSync('k').rules[0].remaining).toBe(99)
  })

  test.each([undefined, -1, 1.5, '10', 1e12 + 1])('limit %s', (bad) => {
    expect(() => createLimiter({ limit: () => bad }).consumeSync('k')).toThrow(codeOf('INVALID_LIMIT'))
  })

  test('a clock that gives no time', () => {
    expect(() => createLimiter({ clock: () => new Date() }).consumeSync('k')).toThrow(codeOf('INVALID_CLOCK'))
  })
})

describe('onDecision', () => {
  test('hears of every decision but a peek', async () => {
    const heard = []
    const limiter = createLimiter({
      clock,
      limit: 1,
      onDecision: (decision, key) => heard.push([key, decision.allowed]),
    })
    await limiter.peek('a')
    await limiter.consume('a')
    limiter.consumeSync('a')
    expect(heard).toEqual([
      ['a', true],
      ['a', false],
    ])
  })

  test('if it throws, the call takes nothing', async () => {
    const onDecision = () => JSON.parse('')
    const limiter = createLimiter({ algorithm: 'concurrency', limit: 1, onDecision })
    await expect(limiter.consume('k')).rejects.toThrow(SyntaxError)
    expect((await limiter.peek('k')).allowed).toBe(true)
  })

  test('if it rejects, there is one warning', async () => {
    const onWarning = vi.fn()
    const limiter = createLimiter({ onDecision: () => Promise.reject(new Error('down')), onWarning })
    await limiter.consume('k')
    await limiter.consume('k')
    expect(onWarning.mock.calls).toEqual([[codeOf('CALLBACK_FAILED')]])
  })
})

test('reset and ban need a rule where keys differ', async () => {
  const rules = [
    { name: 'user', limit: 1, key: (who) => who.user },
    { name: 'org', key: (who) => who.org },
  ]
  const limiter = createLimiter({ clock, rules })
  await expect(limiter.reset('42')).rejects.toThrow(codeOf('AMBIGUOUS_KEY'))
  await expect(limiter.ban('42', '1m')).rejects.toThrow(codeOf('AMBIGUOUS_KEY'))
  await expect(limiter.ban('42', '1m', 'team')).rejects.toThrow("The rules are 'user', 'org'")
  await limiter.ban('42', '1m', 'org')
  expect([
    limiter.consumeSync({ user: 42, org: 1 }).allowed,
    limiter.consumeSync({ user: 1, org: 42 }).allowed,
  ]).toEqual([true, false])
})

test('a store takes one unnamed limiter at a time', async () => {
  const store = memoryStore()
  expect(() => createLimiter({ store, limit: -1 })).toThrow(codeOf('INVALID_OPTION'))
  const first = createLimiter({ store })
  expect(() => createLimiter({ store })).toThrow(codeOf('NAME_REQUIRED'))
  await first.close()
  expect(createLimiter({ store }).consumeSync('k').allowed).toBe(true)
})

/** A full store warns that it forgets a throttled key. */
function overfill(options) {
  const limiter = createLimiter({ limit: 1, store: memoryStore({ maxKeys: 1 }), ...options })
  for (const key of ['a', 'b']) limiter.consumeSync(key)
}

test('a warning goes by default to the process', () => {
  const emitWarning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {})
  overfill()
  expect(emitWarning.mock.calls).toEqual([[codeOf('STORE_FULL')]])
  emitWarning.mockRestore()
})

test.each([
  [{ limit: 5, window: '1h', ban: ['1m'] }, 3600, 5],
  [{ limit: 1000, algorithm: 'calendar', ban: ['1m', '5m', '30m'] }, 86_400, 1000],
])('%j, tried each second for its whole window, admits its limit', (rule, seconds, limit) => {
  let now = Date.parse('2026-06-01')
  let admitted = 0
  const limiter = createLimiter({ ...rule, clock: () => now })
  for (let i = 0; i < seconds; i++, now += 1000) if (limiter.consumeSync('k').allowed) admitted++
  expect(admitted).toBe(limit)
})

test.each([
  [() => createLimiter().consumeSync({ apiKey: 'sk-secret' }), /got an object of type Object\./],
  [() => createLimiter().consumeSync(['sk-secret']), /got an object of type Array\./],
  [
    () => createLimiter({ limit: () => ({ apiKey: 'sk-secret' }) }).consumeSync('k'),
    /got \{ apiKey: \[String\] \}/,
  ],
])('error %# names the type of what it got, and prints no secret', (call, message) => {
  expect(call).toThrow(message)
  expect(call).not.toThrow(/sk-secret/)
})

test('a bigint, a number and a string of the same digits are one client', () => {
  const limiter = createLimiter({ clock })
  expect([42n, 42, '42'].map((id) => limiter.consumeSync(id).remaining)).toEqual([99, 98, 97])
  expect([10n ** 200n, `${10n ** 200n}`].map((id) => limiter.consumeSync(id).remaining)).toEqual([99, 98])
})

test('settle and release work apart from their decision, and a copy of it has neither', async () => {
  const limiter = createLimiter({
    clock,
    rules: [{ name: 'slots', algorithm: 'concurrency', limit: 1 }, { name: 'rate' }],
  })
  const decision = limiter.consumeSync('k')
  const { settle, release } = decision
  await Promise.all([release(), settle(10)])
  expect(limiter.consumeSync('k').rules.map((rule) => rule.remaining)).toEqual([0, 89])
  expect(Object.values({ ...decision }).map((value) => typeof value)).not.toContain('function')
  vi.spyOn(decision, 'release').mockResolvedValue('faked')
  expect(await decision.release()).toBe('faked')
})

test('two leaky buckets on one call are an error', () => {
  const rules = ['calls', 'tokens'].map((name) => ({ name, algorithm: 'leaky-bucket' }))
  expect(() => createLimiter({ rules })).toThrow(/'calls' and 'tokens' are both leaky.*'token-bucket'/)
})

test.each([
  [() => createLimiter(Promise.resolve({ limit: 1 })), /promise, which needs an `await`/],
  [() => createLimiter(new Map([['limit', 1]])), /Object.fromEntries/],
  [
    () => createLimiter({ max: 1, windowMs: 1, nope: 1 }),
    /`max`. Write `limit`.*`windowMs`. Write `window`.*`nope`. The options/,
  ],
  [() => createLimiter({ handler() {} }), /^Unknown option `handler`. The options here are/],
  [
    () => createLimiter({ store: 'redis://app:se@cret@db/0?password=secret' }),
    /got 'redis:\/\/\*{3}@db\/0\?password=\*{3}'/,
  ],
  [() => memoryStore({ max: 1 }), /Write `maxKeys`/],
  [() => createLimiter().consumeSync(new (class ObjectId {})()), /type ObjectId.*`String\(id\)`/],
])('mistake %# gets advice that works there', (make, message) => {
  expect(make).toThrow(message)
})

test('a warning whose `onWarning` rejects goes to the process', async () => {
  const emitWarning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {})
  overfill({ onWarning: () => Promise.reject(new Error('down')) })
  await new Promise(setImmediate)
  expect(emitWarning.mock.calls).toEqual([[codeOf('STORE_FULL')]])
  emitWarning.mockRestore()
})
