// Real Postgres servers and PgBouncer, on loopback.
import { once } from 'node:events'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import pg from 'pg'
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest'
import { Postgres, postgresBin, serverDirectory, startServer, UNPRIVILEGED } from '../../scripts/postgres.js'
import { freePort, HOST } from '../redis/servers.ts'

export const NEWEST = 18
export const OLDEST = 15

/** A `describe` that needs a program. Without it, it skips, but in CI it fails. */
export function describeIf(found, title, remedy, body) {
  if (found) return describe(title, { timeout: 120_000 }, body)
  if (process.env.CI === 'true') throw new Error(`Can't run "${title}". ${remedy}`)
  return describeSkipped(title, remedy, body)
}

export function describeSkipped(title, remedy, body) {
  process.stderr.write(`\nSKIPPING "${title}". ${remedy}\n`)
  return describe.skip(title, body)
}

/** A `describe` with a server of its own. `server` is filled in before the tests run. */
export function describePostgres(version, title, body) {
  const bin = postgresBin(version)
  describeIf(bin, title, 'Install micromamba, and Postgres will be fetched.', () => {
    const server = {}
    beforeAll(async () => {
      server.postgres = new Postgres(bin, await freePort())
      server.connection = server.postgres.connection
      await server.postgres.start()
    })
    afterAll(() => server.postgres?.stop())
    body(server)
  })
}

/** A `describe` whose `connection` leads to `server` through PgBouncer, in transaction mode. */
export function describePgBouncer(server, title, body) {
  const places = [...process.env.PATH.split(delimiter), '/usr/sbin']
  const program = places.map((place) => join(place, 'pgbouncer')).find(existsSync)
  describeIf(program, title, 'Install pgbouncer.', () => {
    const bouncer = {}
    beforeAll(async () => {
      const cwd = serverDirectory()
      const port = await freePort()
      const settings = [
        '[databases]',
        `postgres = host=${HOST} port=${server.connection.port} user=postgres`,
        '[pgbouncer]',
        ...[`listen_addr = ${HOST}`, `listen_port = ${port}`, 'unix_socket_dir =', 'auth_type = any'],
        // Each transaction gets another of a few server connections.
        ...['pool_mode = transaction', 'default_pool_size = 3', 'server_round_robin = 1'],
      ]
      writeFileSync(join(cwd, 'pgbouncer.ini'), settings.join('\n'))
      const child = await startServer(program, ['pgbouncer.ini'], /process up/, { ...UNPRIVILEGED, cwd })
      bouncer.connection = { ...server.connection, port }
      return async () => {
        if (child.kill('SIGKILL')) await once(child, 'exit')
        rmSync(cwd, { recursive: true })
      }
    })
    body(bouncer)
  })
}

/** Starts a server for one test that listens only on a Unix socket. */
export async function startOnUnixSocket() {
  const bin = postgresBin(NEWEST)
  const postgres = new Postgres(bin, 5432)
  onTestFinished(() => postgres.stop())
  const flags = ['-D', 'data', '-h', '', '-k', postgres.directory]
  postgres.child = await startServer(join(bin, 'postgres'), flags, /ready to accept/, postgres.options)
  return { connection: { ...postgres.connection, host: postgres.directory } }
}

/** A pool for one test. It has no `error` listener, as many apps' pools have none. */
export function poolOn({ connection }, options = {}) {
  const pool = new pg.Pool({ ...connection, ...options })
  onTestFinished(() => pool.ending || pool.end())
  return pool
}

/** Runs SQL on a connection of its own, and gives the rows. */
export async function query({ connection }, sql, values = undefined) {
  const client = new pg.Client(connection).on('error', () => {})
  await client.connect()
  try {
    return (await client.query(sql, values)).rows
  } finally {
    await client.end()
  }
}
