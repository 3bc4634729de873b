import { FULL } from '../matrix.ts'
import { startCluster, startSingle } from '../redis/groups.ts'
import { changesSuite } from './changes-suite.ts'
import { onDriver, onPostgres, onRedis, onSqlite } from './places.ts'

onDriver(changesSuite)
onSqlite(changesSuite)
onRedis('Redis', startSingle, 'node-redis', changesSuite)
if (FULL) {
  onRedis('Redis Cluster', startCluster, 'ioredis', changesSuite)
  onPostgres(changesSuite)
}
