import { expect, test } from 'vitest'
import { times } from '../serve.ts'
import { headerOf } from './access.ts'

/** The driver's setting for one trusted proxy, which is the test itself. */
export const proxied = { trustProxy: '127.0.0.1' }

const trustsAll = { trustProxy: true }
const forged = (i) => ({ 'x-forwarded-for': `198.51.100.${i}, 203.0.113.7` })

export function proxyCases({ start, has }) {
  test('`trustProxy` takes the address from the right of X-Forwarded-For', async () => {
    const app = await start({ limit: 2, trustProxy: 1, deny: ['192.0.2.1'] })
    expect(await app.statuses(3, '/', forged)).toEqual([200, 200, 429])
    await app.get('/', { 'x-forwarded-for': '203.0.113.8' }).expect(200)
    await app.get('/', { 'x-forwarded-for': '203.0.113.9, 192.0.2.1' }).expect(403)
    await app.get().expect(200)
    expect(app.warnings).toEqual([])
  })

  test.each([true, -1, 1.5, '1'])('trustProxy: %o throws', async (trustProxy) => {
    await expect(start({ trustProxy })).rejects.toThrow('number of proxies')
  })

  test.each([
    { 'x-forwarded-for': '192.0.2.1' },
    { 'x-forwarded-for': '127.0.0.1, 192.0.2.1' },
    { 'x-forwarded-for': '192.0.2.1, 127.0.0.1' },
    { 'x-real-ip': '192.0.2.1' },
    { 'x-real-ip': '192.0.2.1', 'x-forwarded-for': '127.0.0.1' },
    { forwarded: 'for=192.0.2.1' },
  ])("an exempt proxy that isn't trusted doesn't exempt what it forwards with %j", async (headers) => {
    const app = await start({ limit: 2, exempt: ['127.0.0.0/8'] })
    expect(await app.statuses(3, '/', headers)).toEqual([200, 200, 429])
    await app.get().expect(200)
  })

  test("an exempt client stays so behind a trusted proxy, even on the proxy's own host", async () => {
    const app = await start({ limit: 0, exempt: ['127.0.0.1', '192.0.2.1'] }, proxied)
    const clients = ['127.0.0.1', '192.0.2.1', '192.0.2.2']
    expect(await app.statuses(3, '/', (i) => ({ 'x-forwarded-for': clients[i] }))).toEqual([200, 200, 429])
    expect(app.warnings).toEqual([])
  })

  if (!has('proxy setting')) return

  test('a framework that trusts every proxy is an error that gives the line to write', async () => {
    const message = await start({ deny: ['192.0.2.1'] }, trustsAll).then(
      async (app) => {
        expect([await app.statuses(3, '/', forged), app.handled]).toEqual([times(3, 500), []])
        return (await app.get().expect(500)).body.handled
      },
      (error) => error.message,
    )
    expect(message).toMatch(/trusts every proxy.*own setting.*`trustProxy: 1`/)
  })

  test.each([
    ['`trustProxy`', { trustProxy: 1 }],
    ['`trustProxy: 0`', { trustProxy: 0 }],
    ['a `trustProxy` that is longer than the header', { trustProxy: 3 }],
    ['`address`', { address: (request) => headerOf(request, 'x-forwarded-for').split(',').at(-1) }],
    ['an `address` that finds nothing', { address: () => undefined }],
    [
      "`trustProxy`, under a key that returns the framework's address",
      { trustProxy: 1, key: ({ ip }) => ip },
    ],
  ])('%s settles it, and no forged address counts', async (_title, options) => {
    const app = await start({ limit: 2, ...options }, trustsAll)
    expect(await app.statuses(4, '/', forged)).toEqual([200, 200, 429, 429])
  })

  test("a client can't shed its id by passing it off as the framework's address", async () => {
    const app = await start({ limit: 1, trustProxy: 1, key: () => 'ann' }, trustsAll)
    expect(await app.statuses(2, '/', forged)).toEqual([200, 429])
    const asAnn = (i) => ({ 'x-forwarded-for': `ann, 203.0.113.${i}` })
    expect(await app.statuses(2, '/', asAnn)).toEqual([400, 400])
  })

  test('a limiter that is off minds no proxy', async () => {
    await (await start({ mode: 'off' }, trustsAll)).get().expect(200)
  })
}
