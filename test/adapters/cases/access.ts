import { expect, test, vi } from 'vitest'
import { rateHeaders } from '../serve.ts'

export const headerOf = (request, name) =>
  request.req?.header?.(name) ?? request.headers?.get?.(name) ?? request.headers?.[name]

export function accessCases({ start, driver }) {
  const address = (request) => headerOf(request, 'x-client')
  const from = (client) => ({ 'x-client': client })

  test("`address` names the client in any spelling, and the framework's address stands in", async () => {
    const app = await start({ limit: 1, address })
    const clients = ['192.0.2.1', '::ffff:192.0.2.1', '2001:db8::1', '2001:db8::2', '', 'junk']
    expect(await app.statuses(6, '/', (i) => from(clients[i]))).toEqual([200, 429, 200, 429, 200, 429])
    await app.limiter.reset({ ip: '192.0.2.1' })
    await app.get('/', from('192.0.2.1')).expect(200)
    expect(app.warnings).toEqual([])
  })

  test.each([
    ['a promise', async () => '192.0.2.1'],
    ['a promise', () => Promise.reject(new Error('unheard'))],
    ['an object', () => ({ token: 'secret' })],
    ['a number', () => 7],
  ])('an `address` function that returns %s is an error', async (kind, address) => {
    const { body } = await (await start({ address })).get().expect(500)
    expect(body.handled).toMatch(new RegExp(`\`address\`.*returned ${kind}\\.`))
  })

  test('an `address` function that throws passes nobody', async () => {
    const app = await start({ address: () => JSON.parse('') })
    await app.get().expect(500)
    expect(app.handled).toEqual([])
  })

  test('the narrower range wins, and `deny` on a tie', async () => {
    const app = await start({
      limit: 0,
      address,
      exempt: ['10.0.0.0/8', '10.1.1.1', '192.0.2.0/24', '2001:db8:1::5'],
      deny: ['10.1.0.0/16', '192.0.2.0/24', '2001:db8:1::1'],
    })
    const expected = {
      '10.2.3.4': 200,
      '::ffff:10.1.2.3': 403,
      '10.1.1.1': 200,
      '192.0.2.9': 403,
      '11.0.0.1': 429,
      '2001:db8:1:ff::9': 403,
      '2001:db8:1::5': 200,
      '2001:db8:1:100::1': 429,
    }
    const clients = Object.keys(expected)
    expect(await app.statuses(clients.length, '/', (i) => from(clients[i]))).toEqual(Object.values(expected))
  })

  test('a denied address gets a bare 403, whatever its id, `skip` and its route say', async () => {
    const onDecision = vi.fn()
    const app = await start({ deny: ['127.0.0.1'], skip: () => true, routes: { '/': false }, onDecision })
    const response = await app
      .get('/', { 'x-user-id': 'ann' })
      .expect(403)
      .expect('Cache-Control', 'no-store')
    expect(response.text).toBe('{"error":"Forbidden","message":"This client is blocked."}')
    expect([rateHeaders(response), app.handled]).toEqual([{}, []])
    expect(onDecision.mock.calls.map(([decision]) => decision)).toMatchObject([
      { allowed: false, reason: 'banned', blocked: true, rule: '', retryAfterMs: Infinity },
    ])
  })

  test('a block goes through `respond`', async () => {
    const respond = ({ blocked }, ...handler) => driver.respond({ blocked }, ...handler)
    await (await start({ deny: ['127.0.0.0/8'], respond })).get().expect(403, { blocked: true })
  })

  test("an exempt address pays no route's own cost either", async () => {
    const app = await start({ limit: 0, exempt: ['127.0.0.1'] }, { routes: { 'GET /': { cost: 5 } } })
    expect(rateHeaders(await app.get().expect(200))).toEqual({})
  })

  test('a bad range throws when the limiter is built, and names the entry', async () => {
    await expect(start({ deny: ['10.0.0.0/8', '10.0.0.0/33'] })).rejects.toThrow(
      /`deny\[1\]`.*'10.0.0.0\/33'/,
    )
  })
}
