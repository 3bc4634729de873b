import { expect, test, vi } from 'vitest'
import { rateHeaders } from '../serve.ts'

export function modeCases({ start }) {
  const strict = {
    algorithm: 'leaky-bucket',
    limit: 1,
    window: '1h',
    burst: 2,
    deny: ['127.0.0.1'],
    routes: {
      'GET /': { limit: 1, window: '1m' },
      'POST /': { cost: { bytes: 1, unknownLength: 'refuse' } },
    },
  }
  const routes = { 'GET /': true, 'POST /': true }
  const CHUNKED = 'Content-Type: text/plain\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n'

  test("'shadow' counts under every rule, and refuses, blocks and holds nothing", async () => {
    const app = await start({ ...strict, mode: 'shadow' }, { routes })
    expect(await app.statuses(2)).toEqual([200, 200])
    const response = await app.get().expect(200)
    expect(response.body.rules).toMatchObject([
      { name: 'default', allowed: false, shadow: true },
      { name: 'GET /', allowed: false, shadow: true },
    ])
    expect(rateHeaders(response)).toEqual({})
    expect(await app.raw('POST /', CHUNKED)).toMatch(/^HTTP\/1.1 200/)
  })

  test("'off' counts nothing, and calls none of the app's functions", async () => {
    const spy = vi.fn()
    const functions = {
      key: spy,
      limit: spy,
      cost: spy,
      skip: spy,
      address: spy,
      count: spy,
      onDecision: spy,
      clock: spy,
    }
    const app = await start({ ...strict, ...functions, mode: 'off' }, { routes: { 'GET /': { cost: spy } } })
    await app.limiter.ban({ ip: '127.0.0.1' }, '1h')
    expect(await app.statuses(3)).toEqual([200, 200, 200])
    expect((await app.get()).body).toMatchObject({ allowed: true, rule: '', rules: [] })
    expect([spy.mock.calls, app.warnings]).toEqual([[], []])
  })

  test('a limiter that is off adds no dialect to the headers of another', async () => {
    const app = await start({ mode: 'off' }, { second: { name: 'second', headers: false, limit: 0 } })
    expect(Object.keys(rateHeaders(await app.get())).filter((name) => name !== 'retry-after')).toEqual([])
  })
}
