import { get } from 'node:http'
import { networkInterfaces } from 'node:os'
import { expect, test } from 'vitest'
import { inFull } from '../../matrix.ts'
import { times } from '../serve.ts'
import { headerOf } from './access.ts'
import { proxied } from './proxies.ts'

const from = (address) => ({ 'x-forwarded-for': address })
const user = (id) => ({ 'x-user-id': id })
const byUser = { key: { header: 'x-user-id' } }
const hasIPv6 = Object.values(networkInterfaces()).some((list) =>
  list.some(({ address }) => address === '::1'),
)

export function keyCases({ start }) {
  test.each([
    ['ports', '203.0.113.7:1001', '203.0.113.7:1002'],
    ['IPv4 in IPv6', '::ffff:203.0.113.7', '::FFFF:cb00:7107'],
    ['IPv4 and its mapped form', '203.0.113.7', '[::ffff:203.0.113.7]:80'],
    ['brackets and zones', '[fe80::1]:80', 'fe80::2%eth0'],
    ['one /56', '2001:db8:0:100::1', '2001:DB8:0:1ff:0:0:0:2'],
    ['no usable address', 'unknown', '<script>'],
  ])('one client: %s', async (_title, first, second) => {
    const app = await start({ limit: 1 }, proxied)
    expect(await app.statuses(3, '/', (i) => from([first, second, '2001:db8:0:200::1'][i]))).toEqual([
      200, 429, 200,
    ])
  })

  test.each([20, ...inFull(1000)])('%i addresses in one /64 are one client', async (count) => {
    const app = await start({ limit: 5, ipv6Subnet: 64 }, proxied)
    const statuses = await app.statuses(count, '/', (i) => from(`2001:db8::${i.toString(16)}:1`))
    expect(statuses).toEqual([...times(5, 200), ...times(count - 5, 429)])
    await app.get('/', from('2001:db8:0:1::1')).expect(200)
  })

  test.runIf(hasIPv6)('two IPv4 clients on a dual-stack socket are two clients', async () => {
    const app = await start({ limit: 1 }, { host: '::ffff:127.0.0.1' })
    const statusFrom = (localAddress) =>
      new Promise((resolve, reject) => {
        get(app.url, { localAddress, agent: false }, (response) => resolve(response.resume().statusCode)).on(
          'error',
          reject,
        )
      })
    const statuses = [
      await statusFrom('127.0.0.1'),
      await statusFrom('127.0.0.2'),
      await statusFrom('127.0.0.1'),
    ]
    expect(statuses).toEqual([200, 200, 429])
  })

  test('X-Forwarded-For from an untrusted proxy is ignored, with one warning', async () => {
    const app = await start({ limit: 1 })
    expect(await app.statuses(3, '/', (i) => from(`203.0.113.${i}`))).toEqual([200, 429, 429])
    expect(app.warnings).toEqual(['WEIRKIT_UNTRUSTED_PROXY'])
  })

  test('with no `key` the client is its address, and an x-user-id header is warned of once', async () => {
    const app = await start({ limit: 2, ban: ['1h'] })
    await app.get().expect(200)
    expect(app.warnings).toEqual([])
    expect(await app.statuses(4, '/', user)).toEqual([200, 429, 429, 429])
    expect(app.warnings).toEqual(['WEIRKIT_DEFAULT_KEY'])
    await expect(app.limiter.ban({ id: 'ann' }, '1h')).rejects.toThrow('keyed by address')
  })

  test('under a header key, a new id on each request is refused after ten times the limit', async () => {
    const app = await start({ limit: 2, ...byUser })
    expect(await app.statuses(19, '/', user)).toEqual(times(19, 200))
    await app
      .get('/', user('last'))
      .expect(200)
      .expect('RateLimit-Limit', '2')
      .expect('RateLimit-Remaining', '1')
    await app.get('/', user('more')).expect(429).expect('RateLimit-Limit', '20')
    await app.get('/', user('again')).expect(429)
    expect(app.warnings).toEqual(['WEIRKIT_ADDRESS_CEILING'])
  })

  test('the ceiling settles with its rule, and starts no lockout', async () => {
    const routes = {
      'GET /': true,
      'GET /free': ({ decision }) => decision.settle(0).then(() => ({ status: 200, body: {} })),
    }
    const key = { header: 'X-User-Id', addressCeiling: 2 }
    const app = await start({ algorithm: 'fixed-window', limit: 1, key, ban: ['1h'] }, { routes })
    expect(await app.statuses(5, '/free', user)).toEqual(times(5, 200))
    expect((await app.get('/', user('a'))).body.rules.map((rule) => rule.name)).toEqual([
      'default',
      'default:address',
    ])
    await app.get('/', user('b')).expect(200)
    await app.get('/', user('c')).expect(429).expect('Retry-After', '60')
    expect(app.warnings).toEqual(['WEIRKIT_ADDRESS_CEILING'])
  })

  test("under a `limit` function, a large plan doesn't use up the ceiling of a small one", async () => {
    const limit = (request) => (headerOf(request, 'x-user-id') === 'large' ? 1000 : 10)
    const app = await start({ limit, cost: (request) => Number(headerOf(request, 'x-cost') ?? 1), ...byUser })
    await app.get('/', { ...user('large'), 'x-cost': 100 }).expect(200)
    expect(await app.statuses(11, '/', user('small'))).toEqual([...times(10, 200), 429])
  })

  test('under a `limit` function, an address may use ten whole budgets whatever the plans', async () => {
    const limit = (request) => (headerOf(request, 'x-user-id') % 2 ? 1000 : 3)
    const app = await start({ limit, cost: limit, ...byUser })
    expect(await app.statuses(12, '/', user)).toEqual([...times(10, 200), 429, 429])
  })

  test('the ceiling can be turned off', async () => {
    const app = await start({ limit: 1, key: { header: 'x-user-id', addressCeiling: false } })
    expect(await app.statuses(15, '/', user)).toEqual(times(15, 200))
  })

  test("an id that spells an address doesn't touch that address's budget", async () => {
    const app = await start({ limit: 1, ...byUser }, proxied)
    for (const id of ['203.0.113.7', 'ip:203.0.113.7']) await app.get('/', user(id)).expect(200)
    await app.get('/', from('203.0.113.7')).expect(200)
  })

  test("key: 'ip' ignores the header", async () => {
    const app = await start({ limit: 1, key: 'ip' })
    expect(await app.statuses(2, '/', user)).toEqual([200, 429])
    expect(app.warnings).toEqual([])
  })

  test('a key function is asked once, and falls back to the address', async () => {
    let asked = 0
    async function key({ headers }) {
      asked++
      return headers.account
    }
    const app = await start({ key, rules: [{ name: 'a', limit: 1 }, { name: 'b' }] })
    expect(await app.statuses(2, '/', { account: 'ann' })).toEqual([200, 429])
    expect(await app.statuses(3, '/', (i) => (i ? { account: '' } : {}))).toEqual([200, 429, 429])
    expect([asked, app.warnings]).toEqual([5, ['WEIRKIT_KEY_FALLBACK']])
  })

  const nobody = () => false
  test.each([
    ['at the top', { limit: 2, key: nobody }],
    ['at the top, above `rules`', { key: async () => false, rules: [{ limit: 2 }] }],
    ["for a route's lone limit", { routes: { '/': { limit: 2, key: nobody } } }],
    ['that a route inherits', { key: nobody, routes: { '/': { rules: [{ limit: 2 }] } } }],
    [
      'that a rule has too',
      {
        key: nobody,
        rules: [
          { name: 'a', limit: 0, key: nobody },
          { name: 'b', limit: 2 },
        ],
      },
    ],
  ])('false from a key function %s means the address', async (_title, options) => {
    const app = await start(options, proxied)
    expect(await app.statuses(3)).toEqual([200, 200, 429])
    await app.get('/', from('192.0.2.1')).expect(200)
  })

  test("false from the key function of a member of `rules` means that the rule doesn't apply", async () => {
    const app = await start({ rules: [{ limit: 0, key: nobody }] })
    await app.get().expect(200)
  })

  test.each([
    ['as it is', (address) => address],
    ['spelt otherwise', (address) => `[${address.toUpperCase()}]:80`],
  ])("a key function that returns the request's address %s gives that address", async (_title, spell) => {
    const key = (request) => spell(headerOf(request, 'x-forwarded-for'))
    const app = await start({ limit: 2, key }, proxied)
    expect(await app.statuses(3, '/', (i) => from(`2001:db8::${i + 1}`))).toEqual([200, 200, 429])
    await app.limiter.ban({ ip: '2001:db9::1' }, '1h')
    await app.get('/', from('2001:db9::2')).expect(429)
    expect(app.warnings).toEqual([])
  })

  test("a key function that returns another's address gives an id", async () => {
    const app = await start({ limit: 1, key: () => '203.0.113.7' }, proxied)
    expect(await app.statuses(3, '/', (i) => from(`203.0.113.${i + 5}`))).toEqual([200, 429, 200])
  })

  test('an error about a client never prints what names it', async () => {
    const { limiter } = await start()
    for (const who of ['sk_secret', { apiKey: 'sk_secret' }, { id: 'sk_secret' }, { request: 'sk_secret' }]) {
      const error = await limiter.usage(who).catch((error) => error)
      expect([error.code, error.message]).toEqual([
        expect.stringMatching(/^WEIRKIT_/),
        expect.not.stringContaining('sk_secret'),
      ])
    }
  })

  test('reset and ban find a client by id or by address, on every route', async () => {
    const routes = { 'GET /': true, 'GET /own': true }
    const app = await start(
      { limit: 1, ...byUser, routes: { '/own': { limit: 9, replace: true } } },
      { ...proxied, routes },
    )
    const ann = { ...user('42'), ...from('2001:db8::1') }
    expect(await app.statuses(2, '/', ann)).toEqual([200, 429])
    await app.limiter.reset({ id: 42 })
    await app.get('/', ann).expect(200)

    await app.limiter.ban({ ip: '2001:db8::ffff' }, '1h')
    await app
      .get('/own', { ...ann, ...user('new') })
      .expect(429)
      .expect('Retry-After', '3600')
    await app.get('/own', from('2001:db8::2')).expect(429)
    await app.get('/own', from('203.0.113.1')).expect(200)
    await app.limiter.reset({ ip: '2001:db8::1' })
    await app.get('/own', ann).expect(200)
    await expect(app.limiter.ban({ ip: 'nowhere' }, '1h')).rejects.toMatchObject({
      code: 'WEIRKIT_INVALID_KEY',
    })
  })

  test('an id is ambiguous between rules with different keys', async () => {
    const app = await start({
      rules: [
        { name: 'user', ...byUser },
        { name: 'org', limit: 1, key: { header: 'x-org' } },
      ],
    })
    await app.get('/', { 'x-org': '42' })
    await expect(app.limiter.reset({ id: 42 })).rejects.toMatchObject({ code: 'WEIRKIT_AMBIGUOUS_KEY' })
    await app.limiter.reset({ id: 42 }, 'org')
    await app.get('/', { 'x-org': '42' }).expect(200)
  })

  test('peek asks about a request without charging it', async () => {
    const routes = {
      'GET /': async ({ request }) => ({ status: 200, body: await app.limiter.peek(request, 3) }),
    }
    const app = await start({ limit: 4 }, { routes })
    expect((await app.get()).body).toMatchObject({ allowed: true, remaining: 3 })
    expect((await app.get()).body).toMatchObject({ allowed: false, remaining: 2 })
  })
}
