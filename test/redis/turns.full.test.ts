// Decisions, controls and renewals share one client, and none may starve the others.
import { beforeEach, expect, test } from 'vitest'
import { passed } from '../stores/rig.ts'
import { startSingle } from './groups.ts'
import { clientOf, LONG, limiterOn, shared, times } from './rig.ts'
import { describeWith } from './servers.ts'

describeWith('Redis', 'a busy store', (binary) => {
  const group = shared(startSingle, binary)
  beforeEach(() => group.server.call('FLUSHALL'))

  test('decides while 100 lists of the overrides are kept in flight', async () => {
    const limiter = limiterOn(await clientOf('ioredis', group), { overrides: true, window: LONG })
    await limiter.consume('k')
    let [lists, decided] = [0, false]
    const listing = times(100, async () => {
      while (!decided && ++lists < 50_000) await limiter.overrides.list()
    })
    const decisions = []
    for (let i = 0; i < 20; i++) decisions.push(await limiter.consume('k'))
    decided = true
    await listing
    expect([passed(decisions), limiter.warnings]).toEqual([20, []])
    expect(lists, 'the lists that went ahead of 20 decisions').toBeLessThan(5000)
  })

  test("answers a bystander before a refused client's flood of 120,000 calls", async () => {
    const limiter = limiterOn(await clientOf('ioredis', group), { window: LONG })
    await limiter.consume('flood', 100)
    let answered = 0
    const flood = times(120_000, () =>
      limiter.consume('flood').then(({ degraded }) => degraded || answered++),
    )
    const bystander = await times(70, () => limiter.consume('bystander'))
    expect([passed(bystander), answered < 5000]).toEqual([70, true])
    await flood
  })
})

describeWith('Redis', 'a sharded endpoint behind a plain client', (binary) => {
  const group = shared(startSingle, binary)
  beforeEach(() => group.server.call('FLUSHALL'))

  test.for([
    "CROSSSLOT Keys in request don't hash to the same slot",
    "ERR CROSSSLOT Keys in request don't hash to the same slot (context='', command='evalsha')",
    "ERR 'EVAL' command keys must in same slot",
  ])('is recognised by %j', async (message) => {
    const client = await clientOf('ioredis', group)
    async function evalsha(sha, keyCount, ...rest) {
      const tags = new Set(rest.slice(0, keyCount).map((key) => /\{(\w+)\}/.exec(key)[1]))
      if (tags.size > 1) throw new Error(message)
      return client.evalsha(sha, keyCount, ...rest)
    }
    const sharded = new Proxy(client, { get: (_, name) => (name === 'evalsha' ? evalsha : client[name]) })
    const rules = [
      { name: 'user', limit: 2, window: LONG },
      { name: 'all', limit: 1000, window: LONG, key: () => 'all' },
    ]
    const limiter = limiterOn(sharded, { rules })
    const decisions = await times(120, (index) => limiter.consume(`user ${index % 40}`))
    expect([passed(decisions), decisions.some((each) => each.degraded), limiter.warnings]).toEqual([
      80,
      false,
      [],
    ])
  })
})
