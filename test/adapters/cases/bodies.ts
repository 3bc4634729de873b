import { once } from 'node:events'
import { connect } from 'node:http2'
import { buffer } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { remainingIn } from '../serve.ts'

const chunked = (text, type = 'application/octet-stream') =>
  `Content-Type: ${type}\r\nTransfer-Encoding: chunked\r\n\r\n${text.length.toString(16)}\r\n${text}\r\n0\r\n\r\n`

export function bodyCases({ start, has }) {
  const upload = async ({ req }) => ({ status: 200, body: { bytes: (await buffer(req)).length } })
  const routes = { 'POST /upload': upload, 'POST /parsed': true, 'GET /': { cost: 0 } }
  const left = async (app) => remainingIn(await app.raw('GET /'))

  test.each([
    [0, 1],
    [1000, 1],
    [1001, 2],
    [25_000, 25],
  ])('a body of %i bytes costs %i', async (bytes, units) => {
    const app = await start({ cost: { bytes: 1000 } }, { routes })
    const response = await app.client
      .post('/upload')
      .type('application/octet-stream')
      .send(Buffer.alloc(bytes))
    expect([response.body, response.headers['ratelimit-remaining']]).toEqual([{ bytes }, `${100 - units}`])
  })

  test('a compressed body pays for the bytes sent', async () => {
    const app = await start({ cost: { bytes: 1000 } }, { routes })
    const request = app.client
      .post('/upload')
      .type('application/octet-stream')
      .set('Content-Encoding', 'gzip')
    await request.send(gzipSync(Buffer.alloc(100_000))).expect('RateLimit-Remaining', '99')
  })

  test.each([
    [2500, 3],
    [70_000, 70],
  ])('a body of unknown length pays up front, then for its %i bytes', async (bytes, units) => {
    const app = await start(
      { routes: { 'POST /upload': { cost: { bytes: 1000, unknownLength: 10 } } } },
      { routes },
    )
    const response = await app.raw('POST /upload', chunked('x'.repeat(bytes)))
    expect(remainingIn(response)).toBe(90)
    expect(response).toContain(`{"bytes":${bytes}}`)
    await expect.poll(() => left(app)).toBe(100 - units)
  })

  test('an explicit settle wins over the bytes received', async () => {
    let decision: unknown
    async function noting(call) {
      decision = call.decision
      return upload(call)
    }
    const app = await start({ cost: { bytes: 10 } }, { routes: { ...routes, 'POST /upload': noting } })
    await app.raw('POST /upload', chunked('x'.repeat(500)))
    await expect.poll(() => left(app)).toBe(50)
    await decision.settle(3)
    expect(await left(app)).toBe(97)
  })

  test('it pays even if a parser read it before the limiter ran', async () => {
    const app = await start({ cost: { bytes: 1000 } }, { routes: { 'POST /parsed': true }, parseBody: true })
    const body = chunked(JSON.stringify({ text: 'x'.repeat(4500) }), 'application/json')
    expect(remainingIn(await app.raw('POST /parsed', body))).toBe(99)
    expect(remainingIn(await app.raw('POST /parsed', body))).toBe(94)
  })

  test('only a rule priced by size is settled by it', async () => {
    const rules = [{ name: 'requests' }, { name: 'volume', cost: { bytes: 1000 } }]
    const app = await start({ rules }, { routes })
    await app.raw('POST /upload', chunked('x'.repeat(9000)))
    expect((await app.get()).body.rules.map((rule) => rule.remaining)).toEqual([99, 90])
  })

  test("unknownLength: 'refuse' answers 411, and charges nothing", async () => {
    const app = await start({ cost: { bytes: 1000, unknownLength: 'refuse' } }, { routes })
    expect(await app.raw('POST /upload', chunked('x'))).toMatch(/^HTTP\/1.1 411 .*"error":"Length Required"/s)
    expect(await left(app)).toBe(100)
  })

  test.runIf(has('http2'))('an HTTP/2 body with no length is of unknown length', async () => {
    const app = await start({ cost: { bytes: 1000, unknownLength: 2 } }, { routes, http2: true })
    const session = connect(app.url).on('error', () => {})
    async function remainingAfter(headers, body) {
      const stream = session.request(headers).end(body)
      const [response] = await once(stream, 'response')
      await buffer(stream)
      return Number(response['ratelimit-remaining'])
    }
    const post = { ':method': 'POST', ':path': '/upload', 'content-type': 'application/octet-stream' }
    expect(await remainingAfter(post, Buffer.alloc(30_000))).toBe(98)
    await expect.poll(() => remainingAfter({ ':path': '/' })).toBe(70)
    session.destroy()
  })
}
