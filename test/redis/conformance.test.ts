import { afterAll, beforeAll, describe } from 'vitest'
import { modelSuite } from '../model/model-suite.ts'
import { storeSuite } from '../stores/store-suite.ts'
import { CLIENTS } from './clients.js'
import { openOn } from './fake-time.ts'
import { startCluster, startSingle } from './groups.ts'
import { describeWith, SERVERS } from './servers.ts'

function conforms(server, title, start) {
  describeWith(server, title, (binary) => {
    let group: Awaited<ReturnType<typeof start>>
    beforeAll(async () => {
      group = await start(binary)
    })
    afterAll(() => group.stop())

    describe.each(CLIENTS)('%s', (client) => {
      const open = openOn(client, () => group)
      storeSuite('redisStore', open)
      modelSuite('redisStore', open, { runs: 15 })
    })
  })
}

for (const server of SERVERS) conforms(server, server, startSingle)
conforms('Redis', 'Redis Cluster', startCluster)
