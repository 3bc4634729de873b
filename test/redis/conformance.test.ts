import { describe } from 'vitest'
import { modelSuite } from '../model/model-suite.ts'
import { storeSuite } from '../stores/store-suite.ts'
import { CLIENTS } from './clients.js'
import { openOn } from './fake-time.ts'
import { startCluster, startSingle } from './groups.ts'
import { shared } from './rig.ts'
import { describeWith, SERVERS } from './servers.ts'

function conforms(server, title, start) {
  describeWith(server, title, (binary) => {
    const group = shared(start, binary)

    describe.each(CLIENTS)('%s', (client) => {
      const open = openOn(client, group)
      storeSuite('redisStore', open)
      // The script is the same everywhere, so one pairing searches deeper for all.
      modelSuite('redisStore', open, { runs: title === 'Redis' && client === 'ioredis' ? 120 : 15 })
    })
  })
}

for (const server of SERVERS) conforms(server, server, startSingle)
conforms('Redis', 'Redis Cluster', startCluster)
