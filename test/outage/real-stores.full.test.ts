// Each member of a fleet has a store and connections of its own, to a real server or file.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { postgresStore } from 'weirkit/postgres'
import { redisStore } from 'weirkit/redis'
import { sqliteStore } from 'weirkit/sqlite'
import { limiterOn, newTable } from '../databases/rig.ts'
import { describePostgres, NEWEST, poolOn } from '../databases/servers.ts'
import { describeSqlite, temporaryFile } from '../databases/sqlite-libraries.ts'
import { startCluster, startSingle } from '../redis/groups.ts'
import { clientOf, shared } from '../redis/rig.ts'
import { describeWith, until } from '../redis/servers.ts'

/** It is about noon there, so no test meets the end of the day. */
const hours = new Date().getUTCHours() - 12
const DAILY = { algorithm: 'calendar', limit: 1000, timeZone: `Etc/GMT${hours < 0 ? '' : '+'}${hours}` }
/** Redis's default. A database's is longer, which would only slow the tests. */
const TIMEOUT_MS = 250

/** Passes on the reply to a request, unless `line` is to lose that of a payment. */
async function carry(line, isPayment, reply) {
  if (!isPayment || line.toLose === 0) return reply
  line.toLose--
  await reply
  throw new Error('The reply was lost.')
}

/** @param open gives `{ connect(line), stop(), resume() }` for a store with nothing in it */
function fleetSuite(open, { hasReplies = true } = {}) {
  async function fleetOf(size) {
    const server = await open()
    const line = { toLose: 0 }
    const members = []
    const realNow = performance.now.bind(performance)
    let skippedMs = 0
    // A spy would remember each of its millions of calls.
    performance.now = () => realNow() + skippedMs
    onTestFinished(() => void delete performance.now)

    const fleet = {
      members,
      line,
      admitted: 0,
      async start() {
        members.push(limiterOn(await server.connect(line), { ...DAILY, name: 'api' }))
      },
      /** Skips the seconds in which busy processes learn of each other. */
      async grow(to) {
        while (members.length < to) await fleet.start()
        for (let round = 0; round < 3; round++) {
          skippedMs += 5000
          for (const member of members) await member.consume('other', 0)
          await sleep(100)
        }
      },
      async send(count) {
        for (let sent = 0; sent < count; sent += members.length) {
          const decisions = await Promise.all(members.map((member) => member.consume('client')))
          fleet.admitted += decisions.filter(({ allowed }) => allowed).length
        }
      },
      stop: server.stop,
      /** Calls go on while each process finds the store again. */
      async resume(busy = true) {
        await server.resume()
        await until(async () => {
          if (busy) await fleet.send(1)
          return members.every((member) => member.health().up)
        })
      },
      async expectCharged(most) {
        const used = async () => (await members[0].usage('client'))[0].used
        await vi.waitFor(async () => expect(await used()).toBe(fleet.admitted), 10_000)
        await fleet.send(1000)
        await Promise.all(members.map((member) => member.close()))
        expect(await used()).toBe(fleet.admitted)
        expect(fleet.admitted).toBeGreaterThanOrEqual(1000)
        expect(fleet.admitted).toBeLessThanOrEqual(most)
      },
    }
    await fleet.grow(size)
    return fleet
  }

  test('four processes keep the limit through two outages and a lost reply', async () => {
    const fleet = await fleetOf(4)
    await fleet.send(200)
    for (const calls of [300, 4000]) {
      await fleet.stop()
      await fleet.send(calls)
      fleet.line.toLose = Number(hasReplies && calls === 4000)
      await fleet.resume()
    }
    await fleet.expectCharged(1050)
    expect(fleet.line.toLose).toBe(0)
  })

  test('two grow to eight, and a ninth starts in the outage', async () => {
    const fleet = await fleetOf(2)
    await fleet.send(100)
    await fleet.grow(8)
    await fleet.send(100)
    await fleet.stop()
    await fleet.start()
    await fleet.send(4000)
    await fleet.resume()
    await fleet.expectCharged(1150)
  })

  test('a lone process gets all that it had left, and catches up on 100,000 keys behind live calls', async () => {
    const fleet = await fleetOf(1)
    const [limiter] = fleet.members
    await fleet.send(200)
    await fleet.stop()
    await fleet.send(2000)
    expect(fleet.admitted).toBe(1000)
    for (let i = 0; i < 100_000; i++) await limiter.consume(`key ${i}`)
    await fleet.resume(false)

    // Another process sees only what has reached the store. Each of a Cluster's slots catches up by itself.
    await fleet.start()
    const lastKeys = Array.from({ length: 64 }, (_, i) => `key ${99_999 - i}`)
    const isCharged = async (key) => (await fleet.members[1].usage(key))[0].used === 1
    for (let live = 0; lastKeys.length > 0; live++) {
      for (const member of fleet.members)
        expect(await member.consume(`live ${live}`)).toMatchObject({ allowed: true, degraded: false })
      while (lastKeys.length > 0 && (await isCharged(lastKeys[0]))) lastKeys.shift()
      await sleep(20)
    }
    await fleet.expectCharged(1000)
  })
}

for (const [title, start] of [
  ['one Redis', startSingle],
  ['a Redis Cluster', startCluster],
]) {
  describeWith('Redis', `a fleet on ${title}`, (binary) => {
    const group = shared(start, binary)
    // A master that lacks the replicas it is told to have takes no write, and keeps its data.
    const needReplicas = (count) =>
      Promise.all(group.masters.map((node) => node.call('CONFIG', 'SET', 'min-replicas-to-write', count)))
    fleetSuite(() => {
      const prefix = `${newTable()}:`
      onTestFinished(() => needReplicas(0))
      return {
        stop: () => needReplicas(1),
        resume: () => needReplicas(0),
        async connect(line) {
          const client = await clientOf('ioredis', group)
          const evalsha = client.evalsha.bind(client)
          client.evalsha = (...args) => carry(line, line.toLose > 0 && /!paid/.test(args), evalsha(...args))
          return redisStore({ client, prefix })
        },
      }
    })
  })
}

describePostgres(NEWEST, 'a fleet on Postgres', (server) => {
  fleetSuite(async () => {
    const table = newTable()
    const admin = await poolOn(server).connect()
    onTestFinished(() => admin.release(true))
    function connect(line) {
      const pool = poolOn(server).on('connect', (client) => {
        const query = client.query.bind(client)
        client.query = (sql) => carry(line, line.toLose > 0 && /!paid.*COMMIT$/s.test(sql), query(sql))
      })
      return postgresStore({ pool, table, timeout: TIMEOUT_MS })
    }
    return { connect, stop: () => admin.query(`BEGIN; LOCK ${table}`), resume: () => admin.query('COMMIT') }
  })

  test('four processes whose pools are busy with slow queries admit about the limit', async () => {
    const table = newTable()
    const pools = [0, 1, 2, 3].map(() => poolOn(server, { max: 2 }))
    const members = pools.map((pool) =>
      limiterOn(postgresStore({ pool, table, timeout: TIMEOUT_MS }), { ...DAILY, limit: 500 }),
    )
    let admitted = 0
    async function sendFor(durationMs, key) {
      const calls = []
      for (const endsAt = Date.now() + durationMs; Date.now() < endsAt; await sleep(5))
        for (const member of members) calls.push(member.consume(key))
      if (key === 'client') admitted += (await Promise.all(calls)).filter(({ allowed }) => allowed).length
    }
    await sendFor(5500, 'other')
    await sendFor(50, 'client')
    const slow = pools.flatMap((pool, i) =>
      Array.from({ length: 6 }, () => pool.query(`SELECT pg_sleep(${0.7 + i / 10})`)),
    )
    await Promise.all([sendFor(5000, 'client'), ...slow])
    await Promise.all(members.map((member) => member.close()))
    expect(members[0].codes()).toContain('WEIRKIT_STORE_DOWN')
    expect(admitted).toBeLessThanOrEqual(525)
    expect((await members[0].usage('client'))[0].used).toBe(admitted)
  })
})

describeSqlite('a fleet on SQLite', (library) => {
  fleetSuite(
    () => {
      const path = temporaryFile()
      const admin = library.open(path)
      admin.exec('PRAGMA journal_mode = WAL')
      return {
        connect: () => sqliteStore({ database: library.open(path), timeout: TIMEOUT_MS }),
        stop: () => admin.exec('BEGIN IMMEDIATE'),
        resume: () => admin.exec('COMMIT'),
      }
    },
    { hasReplies: false },
  )
})
