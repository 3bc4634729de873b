import pg from 'pg'
import { afterAll, beforeAll } from 'vitest'
import { FULL } from '../matrix.ts'
import { modelSuite } from '../model/model-suite.ts'
import { storeSuite } from '../stores/store-suite.ts'
import { onTestClock, storeOn, withClock } from './rig.ts'
import { describePgBouncer, describePostgres, NEWEST, OLDEST } from './servers.ts'

function conforms(server, { model }) {
  let pool: pg.Pool
  beforeAll(async () => {
    pool = new pg.Pool(server.connection).on('error', () => {})
    // The suites make thousands of calls in a row. On an unlogged table those don't wait for the disk.
    await pool.query(
      'CREATE UNLOGGED TABLE IF NOT EXISTS shared (key text PRIMARY KEY, value bytea, expires_at bigint)',
    )
  })
  afterAll(() => pool.end())

  const open = onTestClock(async (clock) => {
    await pool.query('DELETE FROM shared')
    return storeOn(withClock(pool, clock), { table: 'shared' })
  })
  storeSuite('postgresStore', open)
  if (model) modelSuite('postgresStore', open, { runs: 15, storesRefusals: false })
}

describePostgres(NEWEST, 'Postgres', (server) => {
  conforms(server, { model: FULL })
  if (FULL) describePgBouncer(server, 'through PgBouncer', (bouncer) => conforms(bouncer, { model: false }))
})

if (FULL) describePostgres(OLDEST, 'Postgres 15', (server) => conforms(server, { model: false }))
