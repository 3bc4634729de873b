import { adminOf } from '@weirkit/core/internal'
import Fastify from 'fastify'
import { expect, onTestFinished, test } from 'vitest'
import { rateLimit as plugin } from 'weirkit/fastify'
import { rateLimit } from 'weirkit/fetch'
import { defineStore } from 'weirkit/store'
import { mapDriver } from '../databases/rig.ts'

function api(options) {
  const warnings = []
  const onWarning = ({ code }) => warnings.push(code)
  const limiter = rateLimit({
    overrides: true,
    trustProxy: 1,
    key: { header: 'x-api-key' },
    onWarning,
    ...options,
  })
  const requestOf = (ip, id, path = '/') =>
    new Request(`http://api.test${path}`, {
      headers: { 'x-forwarded-for': ip, ...(id && { 'x-api-key': id }) },
    })
  const decide = async (...call) => (await limiter.check(requestOf(...call))).decision
  return { ...limiter, warnings, requestOf, decide }
}

test("a limit is the id's, else the narrowest range's that is in force, else everyone's", async () => {
  let now = 0
  const { overrides, decide } = api({ clock: () => now })
  await overrides.set({ ip: '10.1.2.0/24', limit: 24, duration: '1s' })
  await overrides.set({ ip: '10.0.0.0/8', limit: 8 })
  await overrides.set({ ip: '10.0.0.0/16', limit: 16 })
  await overrides.set({ everyone: true, limit: 5 })
  await overrides.set({ id: 'acme', limit: 500 })
  const calls = [['10.1.2.3', 'acme'], ['::ffff:10.1.2.3', 'ann'], ['10.0.0.1'], ['10.9.0.1'], ['11.0.0.1']]
  const limits = async () =>
    (await Promise.all(calls.map((call) => decide(...call)))).map(({ limit }) => limit)
  expect(await limits()).toEqual([500, 24, 16, 8, 5])
  now = 1000
  expect(await limits()).toEqual([500, 8, 16, 8, 5])
})

test('a range has one spelling, and a bare IPv6 address means its subnet', async () => {
  const { overrides, decide, usage } = api()
  for (const ip of ['203.0.113.77/24', '::ffff:203.0.113.0/120', '2001:DB8:0:1ff::1', '2001:db9::1/128'])
    await overrides.set({ ip, block: true })
  await overrides.set({ ip: '203.0.113.9', limit: 5 })
  expect((await overrides.list()).map(({ ip }) => ip).sort()).toEqual([
    '2001:db8:0:100::/56',
    '2001:db9:0:0:0:0:0:1/128',
    '203.0.113.0/24',
    '203.0.113.9',
  ])
  const addresses = ['203.0.113.9', '2001:db8:0:100::9', '2001:db9::1', '2001:db9::2']
  const decisions = await Promise.all(addresses.map((ip) => decide(ip)))
  expect(decisions.map(({ blocked }) => blocked)).toEqual([true, true, true, undefined])
  expect(await usage({ ip: '203.0.113.1' })).toMatchObject([
    { bannedUntil: Infinity },
    { bannedUntil: Infinity },
  ])
  await expect(overrides.set({ ip: '::/0', block: true })).rejects.toThrow('/0')
  await expect(overrides.set({ ip: '10.0.0.1', rule: 'default', block: true })).rejects.toThrow('every rule')
})

test("one id's lower limit doesn't lower its address's ceiling", async () => {
  const { overrides, decide } = api({ limit: 20 })
  await overrides.set({ id: 'ann', limit: 1 })
  for (let i = 0; i < 15; i++) await decide('10.0.0.1', 'bob')
  expect([(await decide('10.0.0.1', 'ann')).allowed, (await decide('10.0.0.1', 'ann')).allowed]).toEqual([
    true,
    false,
  ])
})

test("an id keeps its own limit under its address's ceiling, whatever everyone's is", async () => {
  const { overrides, decide } = api({ limit: 2 })
  await overrides.set({ everyone: true, limit: 0 })
  await overrides.set({ id: 'ann', limit: 1 })
  expect(await decide('10.0.0.1', 'ann')).toMatchObject({ allowed: true, limit: 1 })
  expect(await decide('10.0.0.1', 'bob')).toMatchObject({ allowed: false })

  await overrides.set({ everyone: true, limit: 100 })
  await overrides.set({ id: 'ann', limit: 3 })
  for (let i = 0; i < 30; i++) await decide('10.0.0.1', 'bob')
  expect(await decide('10.0.0.1', 'ann')).toMatchObject({ allowed: true, limit: 3 })
})

test('a block by id holds on every route that takes its ids from the same place', async () => {
  const own = (header) => ({ limit: 5, replace: true, key: { header } })
  const { overrides, decide } = api({ routes: { '/same': own('x-api-key'), '/other': own('x-org') } })
  await overrides.set({ id: 'acme', rule: 'default', block: true })
  const blocked = async (path) => (await decide('10.0.0.1', 'acme', path)).blocked
  expect([await blocked('/same'), await blocked('/other')]).toEqual([true, undefined])
})

test("usage of a request has the routes' rules that share its key, less shadows and ceilings", async () => {
  const routes = {
    '/export': { limit: () => 3 },
    '/login': { limit: 1, key: 'ip' },
    '/new': { limit: 1, shadow: true },
  }
  const { usage, decide, requestOf } = api({ routes })
  await decide('10.0.0.1', 'acme', '/export')
  const summary = async (who) => (await usage(who)).map(({ name, used, limit }) => [name, used, limit])
  expect(await summary({ request: requestOf('10.0.0.1', 'acme') })).toEqual([
    ['default', 1, 100],
    ['/export', 1, 3],
  ])
  expect(await summary({ id: 'acme' })).toEqual([
    ['default', 1, 100],
    ['/export', 1, undefined],
    ['/new', 0, 1],
  ])
})

test('a held request gets its 403 when its address is blocked', async () => {
  const { overrides, check, requestOf } = api({
    algorithm: 'token-bucket',
    limit: 1,
    window: '1h',
    maxWait: '2h',
  })
  await check(requestOf('10.0.0.1'))
  const held = check(requestOf('10.0.0.1'))
  await overrides.set({ ip: '10.0.0.0/8', block: true })
  expect((await held).refusal.status).toBe(403)
})

test('a blocked address, like a denied one, never reaches the hooks before a late limiter', async () => {
  const app = Fastify()
  onTestFinished(() => app.close())
  const waits = []
  await app.register(plugin, {
    hook: 'preHandler',
    overrides: true,
    deny: ['10.0.0.1'],
    clock: () => 0,
    onDecision: ({ retryAfterMs }) => waits.push(retryAfterMs),
  })
  app.get('/', { preValidation: async (_request, reply) => reply.code(401).send() }, () => 'ok')
  await app.rateLimit.overrides.set({ ip: '10.0.0.2', block: true, duration: '1s' })
  const statuses = []
  for (const remoteAddress of ['10.0.0.1', '10.0.0.2', '10.0.0.3'])
    statuses.push((await app.inject({ url: '/', remoteAddress })).statusCode)
  expect(statuses).toEqual([403, 403, 401])
  expect(waits).toEqual([Infinity, 1000])
})

test('so does one that a process has yet to read from its store', async () => {
  const { transact } = mapDriver()
  const [writer, app] = [Fastify(), Fastify()]
  for (const each of [writer, app]) {
    onTestFinished(() => each.close())
    const store = defineStore({ kind: 'map', transact })
    await each.register(plugin, { hook: 'preHandler', overrides: true, store })
  }
  app.get('/', { preValidation: async (_request, reply) => reply.code(401).send() }, () => 'ok')
  await writer.rateLimit.overrides.set({ ip: '10.0.0.2', block: true })
  expect((await app.inject({ url: '/', remoteAddress: '10.0.0.2' })).statusCode).toBe(403)
})

test('an override by id is an error under the default key, which has no ids', async () => {
  const limiter = api({ key: undefined })
  await expect(limiter.overrides.set({ id: 'acme', limit: 5 })).rejects.toThrow('keyed by address')
  await expect(limiter.overrides.set({ id: 'acme', block: true })).rejects.toThrow('keyed by address')
  expect(adminOf(limiter).clientOf('ip:2001:db8:0:100::/56')).toEqual({ ip: '2001:db8:0:100::' })
})

test('a request with no address fails once an override is by address', async () => {
  const { overrides, decide } = api({ key: () => 'acme', trustProxy: undefined })
  expect((await decide('10.0.0.1')).allowed).toBe(true)
  await overrides.set({ ip: '10.0.0.0/8', block: true })
  await expect(decide('10.0.0.1')).rejects.toMatchObject({ code: 'WEIRKIT_NO_ADDRESS' })
})
