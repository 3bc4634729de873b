import { expect, test } from 'vitest'
import { START } from '../../stores/rig.ts'
import { rateHeaders, times } from '../serve.ts'

const EPOCH = START / 1000

export function responseCases({ start, driver }) {
  const one = { algorithm: 'fixed-window', limit: 1 }

  test('with no options: 100 a minute, the standard headers, then a 429 in JSON', async () => {
    const app = await start()
    const first = await app.get()
    expect(first.body).toMatchObject({ allowed: true, rule: 'default', limit: 100, remaining: 99 })
    expect(rateHeaders(first)).toEqual({
      'ratelimit-limit': '100',
      'ratelimit-remaining': '99',
      'ratelimit-reset': '60',
      'x-ratelimit-limit': '100',
      'x-ratelimit-remaining': '99',
      'x-ratelimit-reset': `${EPOCH + 60}`,
    })
    expect(await app.statuses(99)).toEqual(times(99, 200))

    app.wait(54_000)
    const refused = await app
      .get()
      .expect(429)
      .expect('Content-Type', /^application\/json/)
    expect(refused.text).toBe(
      '{"error":"Too Many Requests","message":"Rate limit exceeded. Try again in 7s.","retryAfter":7}',
    )
    expect(rateHeaders(refused)).toMatchObject({
      'retry-after': '7',
      'ratelimit-remaining': '0',
      'ratelimit-reset': '7',
      'x-ratelimit-reset': `${EPOCH + 61}`,
    })
    expect(app.handled).toHaveLength(100)
    app.wait(7000)
    await app.get().expect(200)
    expect(app.warnings).toEqual([])
  })

  test('draft-7', async () => {
    const app = await start({ limit: 10, window: '90s', algorithm: 'sliding-log', headers: ['draft-7'] })
    expect(rateHeaders(await app.get())).toEqual({
      ratelimit: 'limit=10, remaining=9, reset=90',
      'ratelimit-policy': '10;w=90',
    })
  })

  test('draft-7 gives a concurrency rule a window too', async () => {
    const app = await start({ algorithm: 'concurrency', limit: 3, headers: ['draft-7'] })
    await app.get().expect('RateLimit-Policy', '3;w=1')
  })

  test('draft-8 lists every rule that enforces, with names kept as text', async () => {
    const app = await start({
      headers: ['draft-8'],
      key: { header: 'x-user-id' },
      rules: [
        { name: 'a "b"\\\r\né', algorithm: 'token-bucket', limit: 1, window: '2s', burst: 2 },
        { name: 'month', algorithm: 'calendar', period: 'month', limit: 1000 },
        { name: 'slots', algorithm: 'concurrency', limit: 3 },
        { name: 'trial', limit: 1, shadow: true },
      ],
    })
    const name = String.raw`"a \"b\"\\%0D%0A%C3%A9"`
    expect(rateHeaders(await app.get('/', { 'x-user-id': 'ann' }))).toEqual({
      ratelimit: `${name};r=1;t=2, "month";r=999;t=2592000, "slots";r=2;t=0`,
      'ratelimit-policy': `${name};q=2;w=4, "month";q=1000;w=2592000, "slots";q=3;qu="concurrent-requests"`,
    })
    await app.statuses(2)
    expect(rateHeaders(await app.get())).toMatchObject({
      'retry-after': '2',
      ratelimit: `${name};r=0;t=2, "month";r=998;t=2, "slots";r=3;t=0`,
    })
  })

  test('without headers there is still a Retry-After, of at least 1', async () => {
    const app = await start({ ...one, window: '100ms', headers: false })
    expect(rateHeaders(await app.get())).toEqual({})
    expect(rateHeaders(await app.get())).toEqual({ 'retry-after': '1' })
  })

  test('shadow rules, skipped requests and rules that do not apply send no headers', async () => {
    for (const options of [
      { limit: 0, shadow: true },
      { limit: 0, skip: async () => true },
      { limit: Infinity },
    ]) {
      const response = await (await start(options)).get().expect(200)
      expect([rateHeaders(response), response.body.rule]).toEqual([{}, ''])
    }
  })

  test('a cost that can never fit says so, and offers no retry', async () => {
    const app = await start({ limit: 10, cost: 11 })
    const response = await app.get().expect(429)
    expect(response.body).toMatchObject({
      retryAfter: null,
      message: expect.stringMatching(/\b11\b.*\b10\b/),
    })
    expect(response.headers).not.toHaveProperty('retry-after')
    expect(response.headers['ratelimit-remaining']).toBe('10')
  })

  test('jitter spreads the wait, and every field tells the same one', async () => {
    const app = await start({ ...one, retryJitter: '30s' })
    await app.get()
    const waits = new Set()
    for (let i = 0; i < 20; i++) {
      const { headers, body } = await app.get()
      const told = [headers['retry-after'], headers['ratelimit-reset'], headers['x-ratelimit-reset'] - EPOCH]
      expect(told.map(Number)).toEqual(times(3, body.retryAfter))
      waits.add(body.retryAfter)
    }
    expect(waits.size).toBeGreaterThan(1)
    expect([...waits].filter((wait) => wait < 60 || wait > 90)).toEqual([])
  })

  test("respond: 'problem'", async () => {
    const app = await start({ ...one, name: 'café', respond: 'problem' })
    await app.get()
    const response = await app
      .get()
      .expect(429)
      .expect('Content-Type', /^application\/problem\+json/)
    expect(response.body).toMatchObject({
      type: 'https://iana.org/assignments/http-problem-types#quota-exceeded',
      status: 429,
      'violated-policies': ['caf%C3%A9'],
      error: { message: 'Rate limit exceeded. Try again in 60s.' },
    })
  })

  test("respond: 'error' reaches the error handler, headers set", async () => {
    const app = await start({ ...one, respond: 'error' })
    await app.get()
    const response = await app.get().expect(429).expect('Retry-After', '60')
    expect(response.body).toEqual({ handled: 'Rate limit exceeded. Try again in 60s.', rule: 'default' })
  })

  test('a respond function finds the status and headers set', async () => {
    const respond = (decision, ...handler) => driver.respond({ waitMs: decision.retryAfterMs }, ...handler)
    const app = await start({ ...one, respond })
    await app.get()
    await app.get().expect('Retry-After', '60').expect(429, { waitMs: 60_000 })
    expect(app.handled).toHaveLength(1)
  })

  test.each([
    [3, 50],
    [50, 3],
  ])('of two limiters (%i, then %i), the headers describe the tighter', async (limit, second) => {
    const app = await start({ limit }, { second: { limit: second } })
    await app.get().expect('RateLimit-Limit', '3').expect('RateLimit-Remaining', '2')
    await app.statuses(2)
    await app.get().expect(429).expect('RateLimit-Limit', '3')
  })

  test('of two limiters with different dialects, every field describes the tighter', async () => {
    const app = await start({}, { second: { ...one, window: '1h', headers: ['draft-7'] } })
    await app.get().expect('RateLimit-Limit', '1').expect('RateLimit', 'limit=1, remaining=0, reset=3600')
    await app.get().expect(429).expect('Retry-After', '3600').expect('RateLimit-Reset', '3600')
  })

  test("a second limiter with no rule that applies leaves the first one's decision", async () => {
    const app = await start({ name: 'first' }, { second: { rules: [{ key: () => false }] } })
    expect((await app.get()).body.rule).toBe('first')
  })

  test('onDecision sees each decision with its request', async () => {
    const seen = []
    const app = await start({
      ...one,
      onDecision: (decision, request) => seen.push([decision.allowed, request.headers.n]),
    })
    await app.statuses(2, '/', (n) => ({ n }))
    expect(seen).toEqual([
      [true, '0'],
      [false, '1'],
    ])
  })
}
