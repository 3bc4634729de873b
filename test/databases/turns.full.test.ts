// Whatever else a process asks of its database, its decisions and renewals get their turns.
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { expect, onTestFinished, test, vi } from 'vitest'
import { sqliteStore } from 'weirkit/sqlite'
import { times } from '../redis/rig.ts'
import { passed } from '../stores/rig.ts'
import { YEARLY } from './fleet.ts'
import { limiterOn, newTable, storeOn } from './rig.ts'
import { describePostgres, NEWEST, poolOn } from './servers.ts'
import { describeSqlite, temporaryFile } from './sqlite-libraries.ts'

const LEASE_MS = 1500

/** `openTwo` gives two stores on the same data, and a spy on the statements of the first. */
function takesTurns(openTwo) {
  test.for([
    ['five `overrides.set`', 5, (overrides, i) => overrides.set({ id: `id${i}`, limit: 9 })],
    ['three `overrides.list`', 3, (overrides) => overrides.list()],
  ])('%s in flight hold up no decision, and cost no lease', async ([, inFlight, control]) => {
    const options = { name: 'slots', algorithm: 'concurrency', limit: 2, lease: LEASE_MS, overrides: true }
    const [busy, other] = openTwo().stores.map((store) => limiterOn(store, options))
    expect(passed(await times(2, () => busy.consume('holder')))).toBe(2)

    const endsAt = performance.now() + 1.5 * LEASE_MS
    const done = { controls: 0, decisions: 0 }
    const controls = times(inFlight, async (i) => {
      for (; performance.now() < endsAt; done.controls++) await control(busy.overrides, i)
    })
    for (; performance.now() < endsAt; done.decisions++) await (await busy.consume('caller')).release()
    const third = await other.consume('holder')
    await controls
    expect([done.controls > 10, done.decisions > 10, third.reason, busy.codes()]).toEqual([
      true,
      true,
      'limit',
      [],
    ])
  })

  test('a refusal is repeated from memory', async () => {
    const { stores, statements } = openTwo()
    const limiter = limiterOn(stores[0], { limit: 1, ...YEARLY })
    await limiter.consume('k')
    // A refusal is kept only briefly, which a busy machine could outlast.
    vi.useFakeTimers({ toFake: ['Date', 'performance'] })
    onTestFinished(() => void vi.useRealTimers())
    await limiter.consume('k')
    statements.mockClear()
    const reasons = []
    for (let i = 0; i < 1000; i++) reasons.push((await limiter.consume('k')).reason)
    expect([reasons, statements.mock.calls]).toEqual([Array(1000).fill('limit'), []])
  })
}

describePostgres(NEWEST, 'on Postgres', (server) => {
  takesTurns(() => {
    const table = newTable()
    const statements = vi.spyOn(pg.Client.prototype, 'query')
    onTestFinished(() => statements.mockRestore())
    return { stores: [0, 1].map(() => storeOn(poolOn(server), { table })), statements }
  })

  test("a bystander's 70 calls all pass, ahead of a refused client's 120,000", async () => {
    const limiter = limiterOn(storeOn(poolOn(server), { timeout: '10s' }), { limit: 100, ...YEARLY })
    await limiter.consume('flooder', 100)
    // They all come before the first refusal, so none is answered from memory.
    let answered = 0
    const flood = times(120_000, () => limiter.consume('flooder').finally(() => answered++))
    await sleep(0)
    const before = answered
    const decisions = await times(70, () => limiter.consume('bystander'))
    expect([passed(decisions), decisions.some((each) => each.degraded)]).toEqual([70, false])
    expect(answered - before).toBeLessThan(2000)
    expect(passed(await flood)).toBe(0)
  })
})

describeSqlite('on SQLite', (library) => {
  takesTurns(() => {
    const file = temporaryFile()
    const databases = [library.open(file), library.open(file)]
    for (const database of databases) database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF')
    const stores = databases.map((database) => sqliteStore({ database, timeout: '1m' }))
    return { stores, statements: vi.spyOn(databases[0], 'exec') }
  })
})
