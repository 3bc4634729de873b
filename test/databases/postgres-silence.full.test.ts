// Silence, from the network or from this process. The stores have their default timeout, and the pools have none.
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { expect, test, vi } from 'vitest'
import { times } from '../redis/rig.ts'
import { until } from '../redis/servers.ts'
import { YEARLY } from './fleet.ts'
import { statesIn } from './loads.ts'
import { startProxy } from './proxy.ts'
import { limiterOn, newTable, storeOn } from './rig.ts'
import { describePostgres, NEWEST, poolOn, startOnUnixSocket } from './servers.ts'

/** The store is back far sooner, or never. */
const BACK_WITHIN_MS = 20_000

describePostgres(NEWEST, 'a proxy that is silent for 2 s', (server) => {
  test.for([
    ['from the start', {}, false],
    ['from the start, to a pool of one', { max: 1 }, false],
    ['on old sockets too', {}, true],
    ['on old sockets too, with `pipeline`', { pipeline: true }, true],
  ])('%s is left behind, with its dead connections', async ([, options, isWarm]) => {
    const proxy = await startProxy(server)
    // The pool is not ended, since that would wait for whatever a failed test has left hanging.
    const pool = new pg.Pool({ ...proxy.connection, ...options })
    const limiter = limiterOn(storeOn(pool, { timeout: undefined }), { limit: 1e9 })
    let mostTaken = 0
    async function isAnswered() {
      const { degraded } = await limiter.consume('k')
      mostTaken = Math.max(mostTaken, pool.totalCount - pool.idleCount + pool.waitingCount)
      return !degraded
    }
    if (isWarm) await until(isAnswered)
    proxy.silent = true
    setTimeout(() => Object.assign(proxy, { silent: false }), 2000)
    expect(await isAnswered()).toBe(false)
    await until(isAnswered, BACK_WITHIN_MS)
    await until(() => proxy.dead.size === 0, BACK_WITHIN_MS)
    expect([mostTaken <= 2, pool.options.connectionTimeoutMillis]).toEqual([true, undefined])
  })

  test("to the pool's own `onConnect` is left behind too", async () => {
    const hooks = [() => sleep(2000)]
    const pool = poolOn(server, { connectionTimeoutMillis: 200, onConnect: () => hooks.pop()?.() })
    const limiter = limiterOn(storeOn(pool, { timeout: '1900ms' }))
    expect((await limiter.consume('k')).degraded).toBe(false)
    // The client that comes late goes back to the pool.
    await until(() => pool.idleCount === pool.totalCount)
  })
})

const stall = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)

describePostgres(NEWEST, 'an event loop that stalls', (server) => {
  const LOCK = /idle_in_transaction/
  const COMMIT = /excluded\.value/
  const SWAP = /DO NOTHING|AND value =/

  /** Each runs a query, with a stall at some point of it. */
  const MOMENTS = {
    'before sending': (send, ms) => stall(ms) && send(),
    'after sending': (send, ms) => [send(), stall(ms)][0],
    'on the reply to': (send, ms) => send().finally(() => stall(ms)),
  }

  /** Stalls at `moment` of the next `count` statements that match. The result says whether they are over. */
  function stallAt(moment, statement, ms, count = 1) {
    const { query } = pg.Client.prototype
    let left = count
    const spy = vi.spyOn(pg.Client.prototype, 'query').mockImplementation(function (sql) {
      if (!statement.test(sql)) return query.call(this, sql)
      if (--left === 0) spy.mockRestore()
      return MOMENTS[moment](() => query.call(this, sql), ms)
    })
    return () => left === 0
  }

  async function expectEachChargedOnce(arrangeStall, { callers = 40, on = server, poolOptions = {} } = {}) {
    const table = newTable()
    const store = storeOn(poolOn(on, poolOptions), { table, timeout: undefined })
    const limiter = limiterOn(store, { rules: [{ name: 'user', limit: 1e9, ...YEARLY }] })
    await limiter.consume('warm')
    const hasStalled = arrangeStall()
    const calls = await times(callers, async (i) => {
      let count = 0
      for (; !hasStalled() || count < 3; count++) await limiter.consume(i)
      return count
    })
    const state = await statesIn(on, table)
    expect([limiter.codes(), calls.map((_, i) => state('user', i).used)]).toEqual([[], calls])
  }

  test.for([
    ['after sending', 'the locks', 600, LOCK],
    ['on the reply to', 'the locks', 2000, LOCK],
    ['before sending', 'the commit', 600, COMMIT],
    ['after sending', 'the commit', 1200, COMMIT],
    ['before sending', 'a swap', 1200, SWAP],
  ])('%s %s, for %d ms, degrades nothing', ([moment, , ms, statement]) =>
    expectEachChargedOnce(() => stallAt(moment, statement, ms), { callers: statement === SWAP ? 1 : 40 }),
  )

  // There a write to a session that has ended fails at once, before Postgres's reason can be read.
  test('in mid-transaction on a Unix socket degrades nothing', async () =>
    expectEachChargedOnce(() => stallAt('on the reply to', LOCK, 600), { on: await startOnUnixSocket() }))

  test('in several transactions in a row degrades nothing', () =>
    expectEachChargedOnce(() => stallAt('on the reply to', LOCK, 600, 4)))

  test("for longer than the pool's `connectionTimeoutMillis` degrades nothing", () => {
    function stallWhileConnecting() {
      setImmediate(stall, 600)
      return () => true
    }
    return expectEachChargedOnce(stallWhileConnecting, {
      poolOptions: { connectionTimeoutMillis: 500, maxUses: 1 },
    })
  })
})
