import { expect, test, vi } from 'vitest'
import { createLimiter, memoryStore } from 'weirkit'
import { limitFetch } from 'weirkit/client'
import { START } from '../stores/rig.ts'
import { bucket, elapsed, pass, useFakeTime } from '../waiting/rig.ts'

useFakeTime()

const URL = 'https://api.test/items'
const told = (status, after, more) => ({ status, headers: { 'retry-after': after, ...more } })
const dateAt = (ms) => new Date(START + ms).toUTCString()

/** A `fetch` whose upstream gives `answers` in turn, and then 200. `sent` has the time of each attempt. */
function setup(answers, options = {}, limiterOptions = {}) {
  const warnings = []
  const limiter = createLimiter({ ...limiterOptions, onWarning: ({ code }) => warnings.push(code) })
  const sent = []
  const upstream = async () => new Response(`answer ${sent.push(elapsed())}`, answers[sent.length - 1])
  return { limiter, sent, warnings, fetch: limitFetch(limiter, { fetch: upstream, ...options }) }
}

test.each([
  ['seconds', [told(429, '2')], {}, [0, 2000], 200],
  ['a date', [told(429, dateAt(3000))], {}, [0, 3000], 200],
  [
    "a date, by the server's clock",
    [told(503, dateAt(63_000), { date: dateAt(60_000) })],
    {},
    [0, 3000],
    200,
  ],
  ['a date in the past', [told(429, dateAt(-5000))], {}, [0, 0], 200],
  ['no header', Array(3).fill({ status: 429 }), { retries: 5 }, [0, 1000, 3000, 7000], 200],
  ['a header that is junk', [told(429, '-1')], {}, [0, 1000], 200],
  ['a 503 with no header', [{ status: 503 }], {}, [0], 503],
  ['another status', [told(500, '1')], {}, [0], 500],
  ['more refusals than `retries`', Array(4).fill(told(429, '1')), {}, [0, 1000, 2000], 429],
  ['waits that add up past `maxWait`', Array(4).fill(told(429, '2')), { maxWait: '3s' }, [0, 2000], 429],
  ['a wait over `maxPause`', [told(429, '61')], {}, [0], 429],
])('after %s', async (_, answers, options, times, status) => {
  const { fetch, sent, limiter } = setup(answers, options, { algorithm: 'calendar' })
  const pending = fetch(URL)
  await pass(70_000)
  const response = await pending
  expect([sent, response.status, await response.text()]).toEqual([times, status, `answer ${times.length}`])
  expect((await limiter.peek('api.test')).remaining).toBe(100 - times.length)
})

test('a POST is sent again after a 429, and not after a 503', async () => {
  const { fetch, sent } = setup([told(429, '1'), told(503, '1')])
  const pending = fetch(URL, { method: 'POST', body: 'x' })
  await pass(5000)
  expect([(await pending).status, sent]).toEqual([503, [0, 1000]])
})

test('a pause holds for that subject in every limiter on the store, up to `maxPause`', async () => {
  const shared = { store: memoryStore(), name: 'api' }
  const [one, other] = [
    setup([told(429, '1'.repeat(400))], { maxPause: '5s' }, shared),
    setup([], {}, shared),
  ]
  await one.fetch(URL)
  other.fetch(URL)
  other.fetch('https://elsewhere.test')
  await pass(6000)
  expect(other.sent).toEqual([0, 5000])
})

test('a pause leaves alone a rule with a key of its own', async () => {
  const rules = [{ name: 'host' }, { name: 'all', key: () => 'api.test' }]
  const { fetch, limiter } = setup([told(429, '5')], { retries: 0 }, { rules })
  await fetch(URL)
  expect((await limiter.peek('api.test')).rules.map(({ allowed }) => allowed)).toEqual([false, true])
})

test('with no rule to ban under, this process still pauses', async () => {
  const { fetch, sent, warnings } = setup([told(429, '2')], { subject: { id: 1 } }, { key: ({ id }) => id })
  fetch(URL)
  await pass(100)
  fetch(URL)
  await expect(limitFetch(createLimiter({ limit: 0 }))(URL)).rejects.toMatchObject({
    code: 'WEIRKIT_WAIT_EXCEEDED',
  })
  await pass(3000)
  expect([sent, warnings]).toEqual([[0, 2000, 2000], []])
})

test('under a rule with a `key` function, a pause holds for that subject in every limiter on the store', async () => {
  const shared = { store: memoryStore(), name: 'api', key: () => 'all' }
  const [one, other] = [setup([told(429, '2')], { retries: 0 }, shared), setup([], {}, shared)]
  await one.fetch(URL)
  await pass(500)
  other.fetch(URL)
  other.fetch('https://elsewhere.test')
  await pass(3000)
  expect(other.sent).toEqual([500, 2000])
})

test('a pause that only this process keeps holds for every fetch of the limiter', async () => {
  const { limiter, fetch } = setup([told(429, '5')], { retries: 0 }, { key: (host) => host })
  await fetch(URL)
  const other = limitFetch(limiter, { fetch: async () => new Response(String(elapsed())) })(URL)
  await pass(5000)
  expect(await (await other).text()).toBe('5000')
})

test('`maxWaiting` and `close` apply to the calls in a pause that only this process keeps', async () => {
  const { limiter, fetch } = setup([told(429, '50')], { retries: 0 }, { key: (host) => host, maxWaiting: 1 })
  await fetch(URL)
  const endings = []
  for (let i = 0; i < 2; i++) fetch(URL).catch(({ code }) => endings.push([code, elapsed()]))
  await pass(1000)
  await limiter.close()
  await pass(0)
  expect(endings).toEqual([
    ['WEIRKIT_WAIT_EXCEEDED', 0],
    ['WEIRKIT_CLOSED', 1000],
  ])
})

test('a 429 that arrives after `close` still reaches its caller', async () => {
  const limiter = createLimiter({})
  const upstream = () => limiter.close().then(() => new Response('', told(429, '1')))
  expect((await limitFetch(limiter, { fetch: upstream, retries: 0 })(URL)).status).toBe(429)
})

test("pauses double across an SDK's own retries, once for calls that fail together, and start over after a success", async () => {
  const refused = { status: 429 }
  const { fetch, sent } = setup([refused, refused, refused, {}, refused], { retries: 0 })
  const calls = (async () => {
    await Promise.all([fetch(URL), fetch(URL)])
    for (let i = 0; i < 4; i++) await fetch(URL)
  })()
  await pass(10_000)
  await calls
  expect(sent).toEqual([0, 0, 1000, 3000, 3000, 4000])
})

test('an abort during a pause rejects with its reason', async () => {
  const { fetch, sent } = setup([told(429, '5')])
  const controller = new AbortController()
  const pending = fetch(new Request(URL, { signal: controller.signal })).catch((reason) => reason)
  await pass(1000)
  controller.abort('enough')
  await pass(9000)
  expect([await pending, sent]).toEqual(['enough', [0]])
})

test('subject, cost and priority come from the request, and are asked once', async () => {
  const cost = vi.fn(async (request) => Number(await request.text()))
  const { fetch, sent } = setup(
    [],
    {
      cost,
      subject: ({ headers }) => headers.get('key'),
      priority: ({ url }) => (url.endsWith('!') ? 1 : 0),
    },
    bucket(10),
  )
  const order = []
  for (const [name, key, body] of [
    ['a', 'k', '10'],
    ['b', 'k', '5'],
    ['c!', 'k', '2'],
    ['d', 'other', '10'],
  ]) {
    fetch(URL + name, { method: 'POST', headers: { key }, body }).then(() => order.push(name))
    await pass(0)
  }
  await pass(1000)
  expect([order, sent, cost.mock.calls.length]).toEqual([['a', 'd', 'c!', 'b'], [0, 0, 200, 700], 4])
})

test.each(['shadow', 'off'])('in mode %s nothing is paused or tried again', async (mode) => {
  const { fetch } = setup([told(429, '5')], {}, { mode, limit: 0 })
  expect([(await fetch(URL)).status, (await fetch(URL)).status]).toEqual([429, 200])
})

test('mistakes are named, and a bad request costs nothing', async () => {
  const { limiter, fetch } = setup([], { subject: 'k' })
  expect(() => limitFetch({ limit: 5 })).toThrow('a limiter from createLimiter()')
  for (const [name, value] of Object.entries({
    retry: 1,
    retries: -1,
    cost: '1',
    priority: 'high',
    maxPause: 0,
    maxWait: 'x',
    fetch: 1,
  })) {
    expect(() => limitFetch(limiter, { [name]: value })).toThrow(`\`${name}\``)
  }
  await expect(fetch('not a URL')).rejects.toThrow(TypeError)
  expect((await limiter.peek('k')).remaining).toBe(100)
})
