import { connect as connectHttp2, constants } from 'node:http2'
import { connect } from 'node:net'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { buildServer } from '../../examples/streaming/server.js'
import { times } from '../adapters/serve.ts'
import { runExample, serveExample } from './example.ts'

const soon = { timeout: 20_000, interval: 5 }
const tokens = (count) => 'word'.repeat(count)

/** The example, with a model whose streams say one token and then wait for the test to `end` or `fail` them. */
async function start(options) {
  const streams = []
  async function* model(prompt) {
    const rest = new Promise((end, fail) => streams.push({ prompt, end, fail }))
    // A test may fail a stream that nobody reads any more.
    rest.catch(() => {})
    yield tokens(1)
    yield await rest
  }
  const app = await serveExample(buildServer, { model, ...options })
  return {
    ...app,
    streams,
    complete: (prompt, signal) =>
      fetch(`${app.url}/complete`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'x-api-key': 'a' },
        body: JSON.stringify({ prompt }),
        signal,
      }),
    usage: async (key = 'a') => (await fetch(`${app.url}/usage`, { headers: { 'x-api-key': key } })).json(),
  }
}

test('one decision takes a request, an estimate and a slot, or none of them', async () => {
  const app = await start()
  const open = [await app.complete(tokens(400))]
  expect(await app.usage()).toEqual({ requests: 59, tokens: 5500, streams: 2 })

  expect((await app.complete(tokens(5401))).status).toBe(429)
  expect(await app.usage()).toEqual({ requests: 59, tokens: 5500, streams: 2 })

  open.push(await app.complete(tokens(400)), await app.complete(tokens(400)))
  const fourth = await app.complete(tokens(400))
  expect([fourth.status, fourth.headers.get('retry-after')]).toEqual([429, '1'])
  expect(await app.usage()).toEqual({ requests: 57, tokens: 4500, streams: 0 })

  app.streams[0].end(tokens(1))
  await open[0].text()
  expect((await app.complete(tokens(400))).status).toBe(200)
})

test('the handler settles the real count, whether the stream ends, throws or is abandoned', async () => {
  const app = await start()
  const ended = await app.complete(tokens(10))
  app.streams[0].end(tokens(19))
  expect(await ended.text()).toBe(tokens(20))
  expect(await app.usage()).toEqual({ requests: 59, tokens: 5970, streams: 3 })

  const failed = await app.complete(tokens(9))
  app.streams[1].fail(new Error('the model broke'))
  await expect(failed.text()).rejects.toThrow()
  await expect.poll(app.usage, soon).toEqual({ requests: 58, tokens: 5960, streams: 3 })

  const leaving = new AbortController()
  const abandoned = await app.complete(tokens(5), leaving.signal)
  leaving.abort()
  await expect(abandoned.text()).rejects.toThrow()
  await expect.poll(app.usage, soon).toEqual({ requests: 57, tokens: 5855, streams: 3 })
  app.streams[2].end(tokens(4))
  await expect.poll(app.usage, soon).toEqual({ requests: 57, tokens: 5950, streams: 3 })
})

test('overuse becomes debt, which must be repaid before the next stream', async () => {
  const app = await start()
  const long = await app.complete('')
  app.streams[0].end(tokens(8999))
  expect(await long.text()).toBe(tokens(9000))

  // 3,000 owed and 100 wanted, at 100 a second.
  expect((await app.complete('')).headers.get('retry-after')).toBe('31')
  app.wait(30_999)
  expect((await app.complete('')).status).toBe(429)
  app.wait(1)
  expect((await app.complete('')).status).toBe(200)
})

test('an estimate that can never fit says so, and takes nothing', async () => {
  const app = await start()
  const response = await app.complete(tokens(5901))
  expect([response.status, response.headers.has('retry-after')]).toEqual([429, false])
  expect(await response.json()).toMatchObject({
    message: 'This request costs 6001, which is more than the limit of 6000.',
    retryAfter: null,
  })
  expect(await app.usage()).toEqual({ requests: 60, tokens: 6000, streams: 3 })
})

// Each opens three streams for one key, and returns the function that abandons them.
function post(key, prompt) {
  const body = JSON.stringify({ prompt })
  return `POST /complete HTTP/1.1\r\nHost: localhost\r\nX-Api-Key: ${key}\r\nContent-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`
}

function onSockets({ port }, texts) {
  const sockets = texts.map((text) => {
    const socket = connect(port, '127.0.0.1').on('error', () => {})
    socket.resume().write(text)
    return socket
  })
  return () => {
    for (const socket of sockets) socket.destroy()
  }
}

function onSession({ url }, key, prompt) {
  const session = connectHttp2(url).on('error', () => {})
  onTestFinished(() => session.destroy())
  const headers = {
    ':method': 'POST',
    ':path': '/complete',
    'content-type': 'application/json',
    'x-api-key': key,
  }
  const streams = times(3).map(() =>
    session
      .request(headers)
      .on('error', () => {})
      .resume()
      .end(JSON.stringify({ prompt })),
  )
  return { session, streams }
}

const TRANSPORTS = {
  'a connection each': (app, key, prompt) => onSockets(app, times(3, post(key, prompt))),
  'one pipelined connection': (app, key, prompt) => onSockets(app, [post(key, prompt).repeat(3)]),
  'HTTP/2, left by cancelling'(app, key, prompt) {
    const { streams } = onSession(app, key, prompt)
    return () => {
      for (const stream of streams) stream.close(constants.NGHTTP2_CANCEL)
    }
  },
  'HTTP/2, left by hanging up'(app, key, prompt) {
    const { session } = onSession(app, key, prompt)
    return () => session.destroy()
  },
}

function usageOverHttp2({ url }) {
  const session = connectHttp2(url).on('error', () => {})
  onTestFinished(() => session.destroy())
  return (key) => json(session.request({ ':path': '/usage', 'x-api-key': key }))
}

// The clock stands still, so no lease can run out and hide a leak.
test.each(Object.keys(TRANSPORTS))(
  'after 1,020 streams that end, throw or are abandoned, no slot is held: %s',
  async (transport) => {
    const http2 = transport.startsWith('HTTP/2')
    const app = await start({ http2 })
    const usage = http2 ? usageOverHttp2(app) : app.usage
    const fates = ['end', 'throw', 'abandon']
    const keys = times(20).map((_, i) => `key-${i}`)
    const freeSlots = () => Promise.all(keys.map(async (key) => (await usage(key)).streams))

    for (let round = 1; round <= 17; round++) {
      const fateOf = (i) => fates[(i + round) % 3]
      const leave = keys.map((key, i) => TRANSPORTS[transport](app, key, fateOf(i)))
      await expect.poll(() => app.streams.length, soon).toBe(60)
      expect(await freeSlots()).toEqual(times(20, 0))

      for (const { prompt, end, fail } of app.streams.splice(0)) {
        if (prompt === 'end') end(tokens(1))
        if (prompt === 'throw') fail(new Error('the model broke'))
      }
      for (const i of keys.keys()) if (fateOf(i) === 'abandon') leave[i]()
      await expect.poll(freeSlots, soon).toEqual(times(20, 3))
    }
    expect(await Promise.all(keys.map(usage))).toMatchObject(times(20, { requests: 60 - 17 * 3, streams: 3 }))
  },
)

test('it runs as a program', async () => {
  const url = await runExample('streaming/server.js')
  const response = await fetch(`${url}/complete`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{"prompt":"one two"}',
  })
  expect([await response.text(), response.headers.has('ratelimit-remaining')]).toEqual(['one two ', true])
})
