// What differs between versions of a client. test/packaging/versions.full.test.ts runs this on the older ones.
import { describe, expect, test } from 'vitest'
import { CLIENTS } from './clients.js'
import { startCluster, startSingle } from './groups.ts'
import { clientOf, LONG, limiterOn, own, shared, times } from './rig.ts'
import { describeWith } from './servers.ts'

/** Fifty users make five calls each, all at once, under a limit of three. */
async function expectExactLimit(client, prefix) {
  const limiter = limiterOn(client, { limit: 3, window: LONG }, { prefix })
  const decisions = await times(250, (index) => limiter.consume(`user ${index % 50}`))
  expect(limiter.messages).toEqual([])
  expect(decisions.filter(({ allowed }) => allowed)).toHaveLength(150)
  expect(decisions.filter(({ degraded }) => degraded)).toEqual([])
}

describeWith('Redis', 'Client versions', (binary) => {
  const cluster = shared(startCluster, binary)

  async function routingErrors() {
    const reports = await Promise.all(cluster.masters.map((node) => node.call('INFO', 'errorstats')))
    return reports.join().match(/(MOVED|CROSSSLOT):count=\d+/g) ?? []
  }

  describe.each(CLIENTS)('%s', (name) => {
    test('on a Cluster, sends each call straight to its node', async () => {
      const client = await clientOf(name, cluster)
      const before = await routingErrors()
      await expectExactLimit(client, `${name}:`)
      expect(await routingErrors()).toEqual(before)
    })
  })

  // Later versions ignore the option.
  test('node-redis 4 works in legacyMode', async () => {
    const server = await own(startSingle, binary)
    await expectExactLimit(await clientOf('node-redis', server, { legacyMode: true }), 'legacy:')
  })
})
