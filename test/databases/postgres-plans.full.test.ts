// Postgres picks a plan by its own estimates. These tests count the rows that a statement reads in a large table.
import { expect, onTestFinished, test } from 'vitest'
import { Statements } from '../../packages/postgres/src/sql.ts'
import { ROWS_PER_SWEEP } from '../../packages/store/src/sweeper.ts'
import { newTable } from './rig.ts'
import { describePostgres, NEWEST, OLDEST, poolOn, query } from './servers.ts'

const ROWS = 20_000

for (const version of [NEWEST, OLDEST]) {
  describePostgres(version, `on Postgres ${version}, among 20,000 expired rows`, (server) => {
    /** `statementOf` gives SQL that leaves its transaction open. */
    async function rowsReadBy(statementOf) {
      const table = newTable()
      const sql = new Statements(table, 60_000)
      await query(
        server,
        `${sql.definition}
         INSERT INTO ${table} SELECT 'v1:' || i, repeat('x', 57)::bytea, i * 7919 % ${ROWS} FROM generate_series(1, ${ROWS}) i;
         ANALYZE ${table}`,
      )
      const client = await poolOn(server).connect()
      onTestFinished(() => client.release(true))
      await client.query(statementOf(sql))
      const { rows } = await client.query(
        'SELECT (seq_tup_read + idx_tup_fetch)::int AS n FROM pg_stat_xact_user_tables WHERE relname = $1',
        [table],
      )
      return rows[0].n
    }

    // Each row is read twice: to lock it, and to use it.
    test('a step of a sweep reads only those that it deletes', async () => {
      expect(await rowsReadBy((sql) => sql.sweep.replace(/COMMIT$/, ''))).toBe(2 * ROWS_PER_SWEEP)
    })

    test('a full batch reads only its own', async () => {
      const keys = Array.from({ length: 256 }, (_, i) => `v1:${i + 1}`).sort()
      expect(await rowsReadBy((sql) => sql.lock(keys, false))).toBe(2 * keys.length)
    })
  })
}
