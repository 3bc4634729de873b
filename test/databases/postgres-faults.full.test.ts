// Vitest fails the run on an unhandled `error` event, and no pool here has a listener of the test's.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { expect, onTestFinished, test } from 'vitest'
import { times } from '../redis/rig.ts'
import { until } from '../redis/servers.ts'
import { startMember, YEARLY } from './fleet.ts'
import { limiterOn, newTable, storeOn } from './rig.ts'
import { describePostgres, NEWEST, poolOn, query } from './servers.ts'

const LIMIT = 1e9
const RULES = ['user', 'organisation'].map((name) => ({ name, limit: LIMIT, ...YEARLY }))

describePostgres(NEWEST, 'postgresStore under load', (server) => {
  /**
   * Keeps calls going while `fault` runs, then holds the table to what the callers were told. Each call has
   * keys of its own, so its charge can be read afterwards, and half have a shared key too.
   */
  async function survives(fault, poolOptions = {}) {
    const pool = poolOn(server, poolOptions)
    const tables = [newTable(), newTable()]
    const [lone, batched] = tables.map((table) =>
      limiterOn(storeOn(pool, { table, timeout: '500ms' }), {
        rules: RULES.map((rule) => ({ ...rule, key: (call) => call[rule.name] ?? false })),
      }),
    )
    const calls = []
    let running = true
    async function caller(limiter, organisation) {
      while (running) {
        const call = { user: calls.length, organisation, limiter }
        calls.push(call)
        call.degraded = (await limiter.consume(call)).degraded
        await sleep(2)
      }
    }
    const callers = Promise.all([caller(lone), times(8, () => caller(batched, 'shared'))])
    onTestFinished(() => {
      running = false
    })
    async function both(degraded) {
      const from = calls.length
      const seen = (limiter) =>
        calls.slice(from).some((call) => call.limiter === limiter && call.degraded === degraded)
      await until(() => seen(lone) && seen(batched))
    }
    const down = () =>
      until(() => [lone, batched].every((each) => each.codes().includes('WEIRKIT_STORE_DOWN')))

    await both(false)
    await fault({ pool, down, answered: () => both(false), warnings: batched.warnings })
    await both(false)
    running = false
    await callers

    const rows = await query(
      server,
      tables.map((table) => `SELECT key, value FROM ${table}`).join(' UNION ALL '),
    )
    const used = new Map(rows.map(({ key, value }) => [key.split(':').at(-1), value.readDoubleLE(9) / 1000]))
    const chargeOf = (call) => used.get(String(call.user)) ?? 0
    expect(
      calls.filter((call) => !call.degraded && chargeOf(call) !== 1),
      'confirmed and lost',
    ).toEqual([])
    expect(
      calls.filter((call) => chargeOf(call) > 1),
      'charged twice',
    ).toEqual([])
    expect(used.get('shared')).toBe(calls.filter((call) => call.organisation && chargeOf(call) === 1).length)
    await until(() => pool.idleCount === pool.totalCount)
  }

  /** Stops the server's own process, so that it starts no more, and gives its id and those of the rest. */
  async function stopForking() {
    const admin = new pg.Client(server.connection).on('error', () => {})
    await admin.connect()
    server.postgres.child.kill('SIGSTOP')
    const { rows } = await admin.query('SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()')
    admin.end()
    return [...rows.map((row) => row.pid), server.postgres.child.pid]
  }

  function signal(pids, name) {
    for (const pid of pids) {
      try {
        process.kill(pid, name)
      } catch (error) {
        if (error.code !== 'ESRCH') throw error
      }
    }
  }

  const terminateConnections = () =>
    query(
      server,
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()",
    )

  test('its connections are terminated', () =>
    survives(async ({ answered }) => {
      for (let i = 0; i < 30; i++) {
        await terminateConnections()
        await answered()
      }
    }))

  test('Postgres is killed and restarted, though the app has turned synchronous_commit off', () =>
    survives(
      async ({ down }) => {
        const exited = once(server.postgres.child, 'exit')
        signal(await stopForking(), 'SIGKILL')
        await exited
        await down()
        // It refuses to start until the last of the old processes has gone.
        await until(() => server.postgres.start())
      },
      { options: '-c synchronous_commit=off' },
    ))

  test('Postgres is frozen', () =>
    survives(async ({ pool, down }) => {
      const pids = await stopForking()
      signal(pids, 'SIGSTOP')
      try {
        await down()
        // Two for each of the two stores.
        expect(pool.totalCount - pool.idleCount + pool.waitingCount).toBeLessThanOrEqual(4)
      } finally {
        signal(pids, 'SIGCONT')
      }
    }))

  test('Postgres is made read-only, and stays down until it can write', () =>
    survives(async ({ down, warnings }) => {
      const setReadOnly = async (value) => {
        await query(server, `ALTER SYSTEM SET default_transaction_read_only = ${value}`)
        await query(server, 'SELECT pg_reload_conf()')
      }
      await setReadOnly('on')
      await down()
      // Long enough for several probes.
      await sleep(1000)
      const last = warnings.at(-1)
      await setReadOnly('off')
      expect([last.code, last.message]).toEqual(['WEIRKIT_STORE_DOWN', expect.stringContaining('read-only')])
    }))

  test("the app takes all of the pool's connections", () =>
    survives(
      async ({ pool, down }) => {
        const clients = await times(4, () => pool.connect())
        await down()
        const { waitingCount } = pool
        for (const client of clients) client.release()
        expect(waitingCount).toBeLessThanOrEqual(4)
      },
      { max: 4 },
    ))
})

describePostgres(NEWEST, 'a process that stops in mid-transaction', (server) => {
  const CALL = { user: 'ann', organisation: 'acme' }

  async function frozenBeside(rules, { beforeReply = false, prepare = async () => {} } = {}) {
    const storeOptions = { table: newTable(), timeout: '4s' }
    const start = () => startMember({ connection: server.connection, storeOptions, rules })
    const [frozen, other] = await times(2, start)
    await other.run('consume', { calls: [CALL] })
    await prepare(storeOptions.table)
    const thawed = frozen.run('freezeInTransaction', { call: CALL, beforeReply })
    thawed.catch(() => {})
    const holding =
      "SELECT FROM pg_stat_activity WHERE state = 'idle in transaction' OR wait_event = 'ClientWrite'"
    await until(async () => (await query(server, holding)).length > 0)
    const result = await other.run('consume', { calls: [CALL] })
    return { frozen, thawed, result, table: storeOptions.table }
  }

  test('holds up the others for less than the timeout, and is charged once when it goes on', async () => {
    const { frozen, thawed, result, table } = await frozenBeside(RULES)
    expect(result).toMatchObject({ admitted: [CALL], degraded: 0 })
    frozen.child.kill('SIGCONT')
    expect(await thawed).toMatchObject({ admitted: [CALL], degraded: 0 })
    const rows = await query(server, `SELECT value FROM ${table}`)
    expect(rows.map(({ value }) => value.readDoubleLE(9))).toEqual([3000, 3000])
  })

  // Only Linux has the setting that this takes.
  test.runIf(process.platform === 'linux')('does so too with a large reply unread', async () => {
    // No reply of the store's own is this large, but socket buffers can be far smaller than on loopback.
    const prepare = (table) =>
      query(server, `UPDATE ${table} SET value = repeat('x', 8000000)::bytea WHERE key LIKE '%ann'`)
    const { result } = await frozenBeside(RULES, { beforeReply: true, prepare })
    expect(result.warnings).toEqual([expect.stringContaining("can't read a key")])
  })
})
