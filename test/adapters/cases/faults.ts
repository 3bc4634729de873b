import { expect, test } from 'vitest'

export function faultCases({ start }) {
  const failing = async () => {
    throw new Error('lookup failed')
  }
  const throwing = () => {
    throw new Error('lookup failed')
  }

  test.each([
    ['an async key', { key: failing }],
    ['a key', { key: throwing }],
    ['a key, while an async cost is pending,', { cost: failing, key: throwing }],
    ['an async skip', { skip: failing }],
    ['onDecision', { onDecision: throwing }],
    ['an async respond', { limit: 0, respond: failing }],
  ])('an error in %s goes to the error handler', async (_title, options) => {
    const app = await start(options)
    await app.get().expect(500, { handled: 'lookup failed' })
    expect(app.handled).toEqual([])
  })

  test.each([undefined, 'route'])('a callback that rejects with %s lets nobody through', async (reason) => {
    const app = await start({ key: () => Promise.reject(reason) })
    await app.get().expect(500)
    expect(app.handled).toEqual([])
  })

  test('a bad cost is an error, and the client is still limited afterwards', async () => {
    const costs = [Number.NaN, -1, '5', undefined, 1, 1]
    const app = await start({ limit: 1, cost: () => costs.shift() })
    expect(await app.statuses(6)).toEqual([500, 500, 500, 500, 200, 429])
  })

  test('the error response of a handler that throws keeps the headers', async () => {
    const error = Object.assign(new Error('broken'), { fromHandler: true })
    const app = await start({}, { routes: { 'GET /': () => Promise.reject(error) } })
    await app.get().expect(500).expect('RateLimit-Remaining', '99')
    await app.get().expect(500).expect('RateLimit-Remaining', '98')
    expect(error).not.toHaveProperty('headers')
  })

  test('a response that was already sent causes no crash', async () => {
    const app = await start({ limit: 1 }, { answerEarly: true })
    for (let i = 0; i < 3; i++) await app.get().expect(200, 'early')
    expect(app.handled.length).toBeLessThanOrEqual(1)
  })

  test('a count function that throws leaves the request charged, with one warning', async () => {
    const app = await start({ limit: 2, count: throwing })
    expect(await app.statuses(3)).toEqual([200, 200, 429])
    expect(app.warnings).toEqual(['WEIRKIT_CALLBACK_FAILED'])
  })

  test('a malformed target causes no crash', async () => {
    const app = await start({ routes: { '/a/:b': 5 } })
    for (const target of ['/%', '/a/%E0%A4%A', 'http://[/', '*']) {
      expect(await app.raw(`GET ${target}`)).toMatch(/^HTTP\/1.1 \d{3}/)
    }
    await app.get().expect(200)
  })

  test.each([
    [{ windowMs: 1000 }, /`windowMs`. Write `window`/],
    [{ key: 'user' }, /`key` must be 'ip'/],
    [{ key: { header: 'a b' } }, /`key.header`/],
    [{ cost: { bytes: 0 } }, /`cost.bytes`/],
    [{ headers: ['draft-7', 'draft-8'] }, /Keep one/],
    [{ headers: true }, /`headers` must be false, or a list/],
    [{ ipv6Subnet: 129 }, /`ipv6Subnet`/],
    [{ respond: 'html' }, /`respond`/],
    [{ count: 'errors' }, /`count`/],
    [{ routes: { export: 5 } }, /'export' is not a pattern/],
    [{ routes: { '/a': true } }, /routes\['\/a'\]/],
    [{ routes: { '/a': { window: '1s' } } }, /routes\['\/a'\].window.*no `limit`/],
    [{ routes: { '/a': { rules: [{ window: '1h' }] } } }, /rules\[0\]` has no `limit`/],
    [{ routes: { '/a': { max: 1 } } }, /Write `limit`/],
    [{ routes: { '/a': { name: 'default', limit: 1 } } }, /name of an app-wide rule/],
  ])('the mistake in %j throws when the limiter is built', async (options, message) => {
    await expect(start(options)).rejects.toThrow(message)
  })
}
