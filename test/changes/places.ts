// A `describe` for each remote store, whose body is given the `open` of `fleetOn`.
import { afterAll, beforeAll, describe, onTestFinished, vi } from 'vitest'
import { postgresStore } from 'weirkit/postgres'
import { redisStore } from 'weirkit/redis'
import { sqliteStore } from 'weirkit/sqlite'
import { defineStore } from 'weirkit/store'
import { mapDriver, newTable, withClock as poolWithClock } from '../databases/rig.ts'
import { describePostgres, NEWEST, poolOn } from '../databases/servers.ts'
import { describeSqlite } from '../databases/sqlite-libraries.ts'
import { connect, disconnect } from '../redis/clients.js'
import { ANY_DEADLINE, CHANGES, withClock } from '../redis/fake-time.ts'
import { shared } from '../redis/rig.ts'
import { describeWith } from '../redis/servers.ts'

let prefixes = 0

export function onRedis(title, start, clientName, body) {
  describeWith('Redis', title, (binary) => {
    const group = shared(start, binary)
    let client: unknown
    beforeAll(async () => {
      client = await connect(clientName, group)
      // Each test hands its stores another proxy of it, which they take for another client to listen to.
      client.setMaxListeners(0)
    })
    afterAll(() => disconnect(client))
    body((clock) => {
      const prefix = `${prefixes++}:`
      const timed = withClock(client, clock, undefined, [...CHANGES, ANY_DEADLINE])
      return (options) => redisStore({ client: timed, prefix, ...options })
    })
  })
}

export function onPostgres(body) {
  describePostgres(NEWEST, 'Postgres', (server) =>
    body((clock) => {
      const [pool, table] = [poolWithClock(poolOn(server, { max: 20 }), clock), newTable()]
      return (options) => postgresStore({ pool, table, ...options })
    }),
  )
}

export function onSqlite(body) {
  describeSqlite('SQLite', (library) =>
    body((clock) => {
      const database = library.open()
      vi.spyOn(Date, 'now').mockImplementation(clock)
      onTestFinished(() => vi.restoreAllMocks())
      return (options) => sqliteStore({ database, ...options })
    }),
  )
}

export function onDriver(body) {
  describe('a driver', () =>
    body((clock) => {
      const driver = mapDriver(new Map(), clock)
      return (options) => defineStore(driver, options)
    }))
}
