// What the store does to rows, and what it does when another session has one.
import { expect, onTestFinished, test } from 'vitest'
import { times } from '../redis/rig.ts'
import { passed } from '../stores/rig.ts'
import { YEARLY } from './fleet.ts'
import { limiterOn, newTable, storeOn } from './rig.ts'
import { describePostgres, NEWEST, poolOn, query } from './servers.ts'

describePostgres(NEWEST, 'rows in Postgres', (server) => {
  async function inOpenTransaction(sql) {
    const session = await poolOn(server).connect()
    onTestFinished(() => session.release(true))
    await session.query(`BEGIN; ${sql}`)
    return session
  }

  test.for(['SELECT FROM $rows FOR UPDATE', 'SELECT FROM $rows FOR SHARE', 'DELETE FROM $rows'])(
    'one that is held by %s degrades only its own key, until it is free',
    async (sql) => {
      const table = newTable()
      // Under 'allow' nothing is caught up with, so the row shows that no degraded call reached it.
      const options = { name: 'shared', limit: 500, ...YEARLY, whenDown: 'allow' }
      const limiters = [0, 1].map(() => limiterOn(storeOn(poolOn(server), { table, timeout: '1s' }), options))
      await limiters[0].consume('locked')
      const session = await inOpenTransaction(sql.replace('$rows', `${table} WHERE key LIKE '%:locked'`))

      const bystander = []
      const locked = []
      await times(2, async (i) => {
        // An outage would have begun by the third failure.
        const isOver = () => locked.length >= 20 && bystander.length >= 600
        async function keepCalling(key, decisions, callsAtOnce) {
          while (!isOver()) decisions.push(...(await times(callsAtOnce, () => limiters[i].consume(key))))
        }
        // The bystander's key sorts first, so a batch holds its row while it waits for the other.
        await Promise.all([keepCalling('locked', locked, 1), keepCalling('bystander', bystander, 5)])
      })
      expect([passed(bystander), bystander.some((each) => each.degraded)]).toEqual([500, false])
      expect(locked.every((each) => each.degraded)).toBe(true)
      expect(limiters.flatMap((limiter) => limiter.warnings)).toMatchObject(
        Array(2).fill({ code: 'WEIRKIT_STORE_DEGRADED', message: expect.stringMatching(/:locked" locked/) }),
      )
      await session.query('ROLLBACK')
      expect(await limiters[0].consume('locked')).toMatchObject({ remaining: 498, degraded: false })
    },
  )

  test('one that is held for less than the timeout is waited for, and holds up no other', async () => {
    const table = newTable()
    const limiter = limiterOn(storeOn(poolOn(server), { table, timeout: '4s' }), { limit: 5, ...YEARLY })
    await limiter.consume('locked')
    const session = await inOpenTransaction(`SELECT FROM ${table} FOR UPDATE`)
    const [waiting, bystander] = [limiter.consume('locked'), limiter.consume('bystander')]
    await bystander
    await session.query('ROLLBACK')
    expect([(await waiting).remaining, limiter.codes()]).toEqual([3, []])
  })

  test.for(['sliding-window', 'token-bucket', 'concurrency'])(
    '10,000 that refuse under %s are not written, nor locked again',
    async (algorithm) => {
      const table = newTable()
      const span = algorithm === 'concurrency' ? { lease: '1h' } : { window: '1d' }
      // With a clock of its own a limiter repeats no refusal from memory, so each call reaches Postgres.
      const options = { algorithm, limit: 1, ...span, clock: () => Date.now() }
      const limiter = limiterOn(storeOn(poolOn(server), { table }), options)
      const callEach = async () => passed(await times(10_000, (i) => limiter.consume(i)))
      const versions = () =>
        query(server, `SELECT md5(string_agg(xmin::text || ctid, '' ORDER BY key)) FROM ${table}`)
      const walBytes = async () => {
        const [{ bytes }] = await query(server, "SELECT pg_current_wal_insert_lsn() - '0/0' AS bytes")
        return Number(bytes)
      }
      expect(await callEach()).toBe(10_000)
      await query(server, `ALTER TABLE ${table} SET (autovacuum_enabled = false)`)
      const before = await versions()
      expect(await callEach()).toBe(0)
      const walBefore = await walBytes()
      expect([await callEach(), await callEach()]).toEqual([0, 0])
      // The server logs a little of its own accord.
      expect((await walBytes()) - walBefore).toBeLessThan(100_000)
      expect(await versions()).toEqual(before)
    },
  )
})
