import { once } from 'node:events'
import { connect } from 'node:http2'
import { expect, onTestFinished, test, vi } from 'vitest'
import { FULL } from '../../matrix.ts'
import { remainingIn, times } from '../serve.ts'

const answering = async ({ req }) => ({ status: Number(req.headers.status), body: {} })
const request = (path) => `GET ${path} HTTP/1.1\r\nHost: localhost\r\n\r\n`
const soon = { timeout: 20_000, interval: 2 }

export function outcomeCases({ start, has }) {
  test.each([
    ['failures', [200, 302, 401, 200, 500, 429]],
    ['successes', [200, 302, 429, 429, 429, 429]],
  ])('count: %s', async (count, expected) => {
    const app = await start({ limit: 2, count }, { routes: { 'GET /': answering } })
    expect(await app.statuses(6, '/', (i) => ({ status: [200, 302, 401, 200, 500, 200][i] }))).toEqual(
      expected,
    )
  })

  test('a count function can call a 302 a failure, for one rule alone', async () => {
    const count = (_request, response) => (response.statusCode ?? response.status) === 302
    const app = await start(
      {
        rules: [
          { name: 'login', limit: 2, count },
          { name: 'all', limit: 6 },
        ],
      },
      { routes: { 'GET /': answering } },
    )
    expect(await app.statuses(6, '/', (i) => ({ status: i < 3 ? 200 : 302 }))).toEqual([
      200, 200, 200, 302, 302, 429,
    ])
    await app.limiter.reset({ ip: '127.0.0.1' }, 'login')
    expect(await app.statuses(2, '/', { status: 200 })).toEqual([200, 429])
  })

  test.each([undefined, null, 0, ''])('a count function that returns %o refunds nothing', async (answer) => {
    const app = await start({ limit: 5, count: () => answer })
    expect([await app.statuses(7), app.warnings]).toEqual([[...times(5, 200), 429, 429], []])
  })

  test('of 100 wrong passwords in parallel, 5 reach the handler', async () => {
    let finish: () => void
    const checked = new Promise((resolve) => {
      finish = resolve
    })
    let decided = 0
    const onDecision = () => ++decided === 100 && finish()
    const routes = { 'GET /': () => checked.then(() => ({ status: 401, body: {} })) }
    const app = await start({ limit: 5, count: 'failures', onDecision }, { routes })
    const responses = await Promise.all(times(100).map(() => app.get()))
    expect(responses.map(({ status }) => status).sort()).toEqual([...times(5, 401), ...times(95, 429)])
    expect(app.handled).toHaveLength(5)
  })

  test('an aborted request stays charged', async () => {
    let closed: Promise<unknown>
    async function hang({ res }) {
      closed = once(res, 'close')
      await closed
    }
    const app = await start({ limit: 1, count: 'failures' }, { routes: { 'GET /hang': hang, 'GET /': true } })
    const socket = await app.open()
    socket.write(request('/hang'))
    await expect.poll(() => app.handled, soon).toHaveLength(1)
    socket.destroy()
    await closed
    await app.get().expect(429)
  })

  test.each(['before', 'after'])('an explicit settle %s the response ends wins over count', async (when) => {
    let settled: Promise<unknown>
    function settling({ decision, res }) {
      settled = when === 'before' ? decision.settle(7) : once(res, 'close').then(() => decision.settle(7))
      return { status: 200, body: {} }
    }
    const app = await start({ count: 'failures' }, { routes: { 'GET /settle': settling, 'GET /': true } })
    await app.get('/settle')
    await settled
    await app.get().expect('RateLimit-Remaining', '92')
  })

  async function streaming(limit, setup) {
    const streams = []
    function stream({ res }) {
      res.writeHead(200).write('first')
      streams.push(res)
    }
    const routes = { 'GET /stream': stream, 'GET /': true }
    const app = await start({ algorithm: 'concurrency', limit }, { routes, ...setup })
    return { app, streams }
  }
  const freeSlots = async (app) => Number((await app.get()).headers['ratelimit-remaining']) + 1

  test('a slot is held until the last byte', async () => {
    const { app, streams } = await streaming(1)
    const response = await fetch(`${app.url}/stream`)
    await app.get().expect(429).expect('Retry-After', '1')
    streams[0].end('last')
    expect(await response.text()).toBe('firstlast')
    await app.get().expect(200)
  })

  test.each([FULL ? 1000 : 60])(
    '%i streams whose clients leave, pipelined ones too, leak no slot',
    async (count) => {
      const { app, streams } = await streaming(30)
      for (let round = 1; round <= count / 20; round++) {
        const sockets = await Promise.all(times(6).map(app.open))
        for (const [i, socket] of sockets.entries()) socket.write(request('/stream').repeat(i === 0 ? 15 : 1))
        await expect.poll(() => streams.length, soon).toBe(round * 20)
        expect(await freeSlots(app)).toBe(10)
        for (const socket of sockets) socket.destroy()
        await expect.poll(() => freeSlots(app), soon).toBe(30)
      }
    },
  )

  test.runIf(has('http2'))(
    'HTTP/2 streams that are cancelled, or lose their connection, leak no slot',
    async () => {
      const { app } = await streaming(10, { http2: true })
      const [busy, watcher] = [connect(app.url).on('error', () => {}), connect(app.url).on('error', () => {})]
      async function open(session, path) {
        const stream = session.request({ ':path': path }).on('error', () => {})
        const [headers] = await once(stream.resume(), 'response')
        return { stream, free: Number(headers['ratelimit-remaining']) + 1 }
      }
      const free = async () => (await open(watcher, '/')).free
      const opened = await Promise.all(times(8).map(() => open(busy, '/stream')))
      expect(await free()).toBe(2)
      for (const { stream } of opened.slice(0, 3)) stream.close(8)
      await expect.poll(free, soon).toBe(5)
      busy.destroy()
      await expect.poll(free, soon).toBe(10)
      watcher.destroy()
    },
  )

  const TRANSPORTS = has('http2') ? ['HTTP/1', 'HTTP/2'] : ['HTTP/1']

  /** An app whose handler runs until the test ends it, and clients that give up on it. */
  async function abandoned(transport, options, setup = {}) {
    const running = []
    const decisions = []
    function slow(call) {
      const closed = once(call.res, 'close')
      return new Promise((resolve, reject) => running.push({ ...call, closed, resolve, reject }))
    }
    const http2 = transport === 'HTTP/2'
    const app = await start(
      { algorithm: 'concurrency', limit: 2, onDecision: (each) => decisions.push(each), ...options },
      { routes: { 'GET /': slow }, http2, ...setup },
    )
    const session = http2 ? connect(app.url).on('error', () => {}) : undefined
    onTestFinished(() => session?.destroy())
    async function giveUp() {
      const [decided, started] = [decisions.length, running.length]
      const client = http2 ? session.request({ ':path': '/' }).on('error', () => {}) : await app.open()
      if (!http2) client.write(request('/'))
      while (decisions.length === decided) await new Promise(setImmediate)
      await new Promise(setImmediate)
      client.destroy()
      await running[started]?.closed
      return decisions.at(-1).allowed
    }
    const taken = async () => (await app.limiter.usage({ ip: '127.0.0.1' }))[0].used
    return { app, running, giveUp, taken }
  }

  test.each(TRANSPORTS)('over %s, ten clients that give up leave two handlers running', async (transport) => {
    const { running, giveUp, taken } = await abandoned(transport)
    for (let i = 0; i < 10; i++) await giveUp()
    expect([running.length, await taken()]).toEqual([2, 2])
    running[0].resolve({ status: 200, body: {} })
    await expect.poll(taken).toBe(1)
    running[1].reject(new Error('failed'))
    await expect.poll(taken).toBe(0)
  })

  test('the slot of a client that gave up is freed by `release`, or else after one lease', async () => {
    const { running, giveUp, taken } = await abandoned('HTTP/1', { lease: '45s' })
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => vi.useRealTimers())
    await giveUp()
    await giveUp()
    await running[0].decision.release()
    await vi.advanceTimersByTimeAsync(44_999)
    expect(await taken()).toBe(1)
    await vi.advanceTimersByTimeAsync(1)
    expect(await taken()).toBe(0)
  })

  test('a client that gives up while a later limiter holds it frees its slot at once', async () => {
    const second = { algorithm: 'leaky-bucket', limit: 1, window: '1h', burst: 5 }
    const { running, giveUp } = await abandoned('HTTP/1', {}, { second })
    await giveUp()
    await giveUp()
    await expect.poll(giveUp).toBe(true)
    expect(running).toHaveLength(1)
  })

  test('a client that leaves during an async key takes no slot with it', async () => {
    let asked = false
    async function key(subject) {
      const { socket } = subject.raw ?? subject.req ?? subject
      asked = true
      if (subject.headers.slow) await once(socket, 'close')
      return 'everyone'
    }
    const decisions = []
    const app = await start({
      algorithm: 'concurrency',
      limit: 1,
      key,
      onDecision: (each) => decisions.push(each),
    })
    const socket = await app.open()
    socket.write('GET / HTTP/1.1\r\nHost: localhost\r\nSlow: 1\r\n\r\n')
    await expect.poll(() => asked, soon).toBe(true)
    socket.destroy()
    await expect.poll(() => decisions, soon).toHaveLength(1)
    await app.get().expect(200)
    expect(app.handled).toHaveLength(1)
  })

  /** A leaky bucket whose holds end only when the test moves the timers. */
  async function queue(window, options = {}) {
    const delays = []
    const waiters = []
    function onDecision({ delayMs }) {
      delays.push(delayMs)
      setImmediate(waiters.shift())
    }
    const app = await start({ algorithm: 'leaky-bucket', limit: 1, window, burst: 5, onDecision, ...options })
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => vi.useRealTimers())
    // On the real clock, a slow machine would look like a stall of the event loop.
    const monotonic = vi.spyOn(performance, 'now').mockReturnValue(0)
    onTestFinished(() => monotonic.mockRestore())
    async function send() {
      const socket = await app.open()
      socket.write(request('/'))
      await new Promise((resolve) => waiters.push(resolve))
      return socket
    }
    return { app, delays, send, monotonic }
  }

  test.each([
    ['1h', 3_600_000],
    ['30d', 2_592_000_000],
  ])('a leaky bucket holds a request for its turn of %s', async (window, ms) => {
    const { app, delays, send } = await queue(window)
    await once(await send(), 'data')
    const held = await send()
    await vi.advanceTimersByTimeAsync(ms - 1)
    expect([delays, app.handled.length]).toEqual([[0, ms], 1])
    await vi.advanceTimersByTimeAsync(1)
    expect(String(await once(held, 'data'))).toMatch(/^HTTP\/1.1 200/)
  })

  test('after a stall of 600 ms, held requests still start 100 ms apart, and so does a newcomer', async () => {
    let now = 0
    const { app, send, monotonic } = await queue('100ms', { burst: 10 })
    monotonic.mockImplementation(() => now)
    for (let i = 0; i < 9; i++) await send()
    const starts = []
    // The clocks jump before any timer runs, as they do when the event loop is busy.
    async function pass(ms) {
      const before = app.handled.length
      now += ms
      app.wait(ms)
      await vi.advanceTimersByTimeAsync(ms)
      await new Promise(setImmediate)
      starts.push(...times(app.handled.length - before, now))
    }
    now += 600
    app.wait(600)
    await vi.advanceTimersByTimeAsync(100)
    await new Promise(setImmediate)
    expect(app.handled).toHaveLength(2)
    await send()
    for (let i = 0; i < 20; i++) await pass(50)
    expect(starts).toEqual([700, 800, 900, 1000, 1100, 1200, 1300, 1400])
  })

  test.each([
    [0, 4],
    [2, 2],
  ])('a request that was held for 4 s, with %i behind it, is told that %i fit', async (behind, fit) => {
    const { app, send } = await queue('1s')
    for (let i = 0; i < 4; i++) await send()
    const held = await send()
    app.wait(2000)
    for (let i = 0; i < behind; i++) await send()
    app.wait(2000)
    await vi.advanceTimersByTimeAsync(4000)
    const response = String(await once(held, 'data'))
    expect([remainingIn(response), /^ratelimit-reset: (\d+)/im.exec(response)[1]]).toEqual([
      fit,
      `${5 - fit}`,
    ])
  })

  test("if the client leaves while it is held, the handler doesn't run", async () => {
    const { app, send } = await queue('1h')
    await once(await send(), 'data')
    const leaver = await send()
    await once(leaver.resume().end(), 'close')
    const stayer = await send()
    await vi.advanceTimersByTimeAsync(7_200_000)
    await once(stayer, 'data')
    expect(app.handled).toHaveLength(2)
  })
}
