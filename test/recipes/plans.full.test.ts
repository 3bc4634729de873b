import { expect, test } from 'vitest'
import { buildServer } from '../../examples/plans/server.js'
import { runExample, scrape, serveExample, tally } from './example.ts'

const DAY_MS = 86_400_000

async function start() {
  const app = await serveExample(buildServer)
  async function get(user) {
    const response = await fetch(`${app.url}/data`, { headers: { 'x-api-key': `key-${user}` } })
    const { status, headers } = response
    const states = [...(headers.get('ratelimit') ?? '').matchAll(/"(\w+)";r=(\d+)/g)]
    const left = Object.fromEntries(states.map(([, rule, remaining]) => [rule, Number(remaining)]))
    return { status, headers, left, body: await response.text() }
  }
  const burst = (user, count) => Promise.all(Array.from({ length: count }, () => get(user)))
  const statuses = async (user, count) => tally((await burst(user, count)).map(({ status }) => status))
  return {
    ...app,
    get,
    burst,
    statuses,
    upgrade: (user) =>
      fetch(`${app.url}/upgrade`, { method: 'POST', headers: { 'x-api-key': `key-${user}` } }),
    /** Makes `count` requests that all pass, ten in every other second. */
    async spend(user, count) {
      for (let spent = 0; spent < count; spent += 10) {
        expect(await statuses(user, 10)).toEqual({ 200: 10 })
        app.wait(2000)
      }
    },
  }
}

test('each user has 10 a second, and its refusals charge no other rule', async () => {
  const app = await start()
  expect(await app.statuses(1, 50)).toEqual({ 200: 10, 429: 40 })
  expect((await app.get(2)).left).toEqual({ second: 9, day: 999, organisation: 1489 })
  app.wait(2000)
  expect((await app.get(1)).left).toEqual({ second: 9, day: 989, organisation: 1488 })
})

test('a user has 1,000 a calendar day, an organisation has its cap, and neither charges the other', async () => {
  const app = await start()
  app.wait(DAY_MS - 3_600_000)
  await app.spend(1, 1000)
  expect(await app.statuses(1, 20)).toEqual({ 429: 20 })
  const spent = await app.get(1)
  expect(spent.left).toEqual({ second: 10, day: 0, organisation: 500 })
  expect(spent.headers.get('retry-after')).toBe('3400')

  await app.spend(2, 500)
  expect(await app.statuses(2, 20)).toEqual({ 429: 20 })
  expect((await app.get(2)).left).toEqual({ second: 10, day: 500, organisation: 0 })
  expect((await app.get(3)).left).toEqual({ second: 9, day: 999, organisation: 1499 })

  // Midnight is an hour after the first request, not a day.
  app.wait(3_300_000 - 1)
  expect([(await app.get(1)).status, (await app.get(2)).status]).toEqual([429, 429])
  app.wait(1)
  expect((await app.get(1)).left).toEqual({ second: 9, day: 999, organisation: 1499 })
}, 60_000)

test('an upgrade applies on the next request, and keeps what was used', async () => {
  const app = await start()
  expect(await app.statuses(1, 11)).toEqual({ 200: 10, 429: 1 })
  expect((await app.upgrade(1)).status).toBe(204)
  expect(await app.get(1)).toMatchObject({
    status: 200,
    left: { second: 89, day: 49_989, organisation: 199_989 },
  })
  expect(await app.statuses(3, 11)).toEqual({ 200: 10, 429: 1 })
})

test('the stricter rule refuses nobody, and shows only in metrics', async () => {
  const app = await start()
  const responses = await app.burst(1, 11)
  expect(tally(responses.map(({ status }) => status))).toEqual({ 200: 10, 429: 1 })
  expect(responses.map(({ headers, body }) => `${[...headers]} ${body}`).join()).not.toContain('trial')

  const { counts, text } = await scrape(app.url)
  expect(counts).toEqual({
    'second allowed': 10,
    'second refused': 1,
    'day allowed': 11,
    'organisation allowed': 11,
    'trial allowed shadow': 5,
    'trial refused shadow': 6,
  })
  expect(text).not.toMatch(/user-1|org-1|key-1/)
})

test('it runs as a program', async () => {
  const url = await runExample('plans/server.js')
  expect((await fetch(`${url}/data`)).status).toBe(401)
  const response = await fetch(`${url}/data`, { headers: { 'x-api-key': 'key-1' } })
  expect(await response.json()).toEqual({ for: 'user-1' })
  expect(response.headers.get('ratelimit')).toContain('"day";r=999')
})
