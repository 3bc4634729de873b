import { expect, test } from 'vitest'
import { memoryStore } from 'weirkit'
import { buildServer } from '../../examples/login/server.js'
import { times } from '../adapters/serve.ts'
import { runExample, serveExample, tally } from './example.ts'

const MINUTE_MS = 60_000

async function start({ store, checking } = {}) {
  const checked = []
  async function check(account, password) {
    checked.push(account)
    await checking
    return password === 'right'
  }
  const app = await serveExample(buildServer, { check, store })
  let addresses = 0
  /** From an address of its own, unless one is given. */
  async function login(email, password, from = `10.0.${++addresses >> 8}.${addresses & 255}`) {
    const response = await fetch(`${app.url}/login`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-forwarded-for': from },
      body: JSON.stringify({ email, password }),
    })
    await response.arrayBuffer()
    return { status: response.status, retryAfter: Number(response.headers.get('retry-after')) }
  }
  /** The statuses of wrong guesses at `emails`, one after another. */
  async function guess(emails, from) {
    const statuses = []
    for (const email of emails) statuses.push((await login(email, 'wrong', from)).status)
    return statuses
  }
  /** Uses up an account's guesses, and resolves to the seconds of the lockout that follows. */
  async function lockOut(email) {
    expect(await guess(times(5, email))).toEqual(times(5, 401))
    return (await login(email, 'wrong')).retryAfter
  }
  return { ...app, checked, login, guess, lockOut }
}

const accounts = (count, prefix = 'user') =>
  Array.from({ length: count }, (_, i) => `${prefix}${i}@example.com`)

test('an account is limited from any address and in any spelling, and others are not', async () => {
  const app = await start()
  const spellings = [
    'a@example.com',
    'A@example.com',
    ' a@example.com',
    'a@EXAMPLE.com',
    'a@example.com\t',
    'A@Example.com',
  ]
  expect(await app.guess([...spellings, 'b@example.com'])).toEqual([...times(5, 401), 429, 401])
})

test('an address is limited across accounts, and others are not', async () => {
  const app = await start()
  expect(await app.guess(accounts(21), '203.0.113.7')).toEqual([...times(20, 401), 429])
  expect(await app.guess(accounts(1), '203.0.113.8')).toEqual([401])
})

test('what is not an email and a password is never checked', async () => {
  const app = await start()
  expect(await app.guess([['a@example.com'], { $ne: '' }, ' ', undefined])).toEqual(times(4, 400))
  expect(app.checked).toEqual([])
})

test('of 100 parallel wrong passwords, 5 are checked', async () => {
  // No check ends until all the others have been refused, so none has been counted as a failure yet.
  let finishChecks: () => void
  const app = await start({ checking: new Promise((resolve) => (finishChecks = resolve)) })
  const statuses = []
  const attempts = times(100).map(async () =>
    statuses.push((await app.login('a@example.com', 'wrong')).status),
  )
  await expect.poll(() => statuses.length + app.checked.length, { timeout: 20_000 }).toBe(100)
  finishChecks()
  await Promise.all(attempts)
  expect([tally(statuses), app.checked.length]).toEqual([{ 401: 5, 429: 95 }, 5])
})

test("lockouts last 15 minutes, an hour, then four, and attempts during one don't extend it", async () => {
  const app = await start()
  for (const minutes of [15, 60, 240, 240]) {
    expect(await app.lockOut('a@example.com')).toBe(minutes * 60)
    app.wait((minutes * MINUTE_MS) / 2)
    expect(await app.guess(times(10, 'a@example.com'))).toEqual(times(10, 429))
    expect(await app.login('a@example.com', 'right')).toEqual({ status: 429, retryAfter: minutes * 30 })
    app.wait((minutes * MINUTE_MS) / 2 - 1)
    expect(await app.login('a@example.com', 'wrong')).toEqual({ status: 429, retryAfter: 1 })
    app.wait(1)
  }
  expect(app.checked).toHaveLength(20)
  expect((await app.login('a@example.com', 'right')).status).toBe(200)
})

test("a success clears the account's failures and its place on the ladder", async () => {
  const app = await start()
  await app.lockOut('a@example.com')
  app.wait(15 * MINUTE_MS)
  await app.guess(times(4, 'a@example.com'))
  expect((await app.login('A@example.com', 'right')).status).toBe(200)
  expect(await app.lockOut('a@example.com')).toBe(900)
})

test('a success gives the address back that attempt, and no other', async () => {
  const app = await start()
  const from = '203.0.113.7'
  await app.guess([...accounts(15), ...times(4, 'own@example.com')], from)
  for (let i = 0; i < 3; i++) expect((await app.login('own@example.com', 'right', from)).status).toBe(200)
  expect(await app.guess(accounts(2), from)).toEqual([401, 429])
})

test("a flood of other keys, ten times what the store holds, doesn't lift a lockout", async () => {
  const store = memoryStore({ maxKeys: 100 })
  const app = await start({ store })
  await app.lockOut('a@example.com')
  // Each attempt brings two new keys: an account and an address.
  const flood = await Promise.all(times(10).map((_, i) => app.guess(accounts(50, `flood${i}-`))))
  expect([tally(flood.flat()), store.size]).toEqual([{ 401: 500 }, 100])
  expect(await app.login('a@example.com', 'right')).toEqual({ status: 429, retryAfter: 900 })
  app.wait(15 * MINUTE_MS)
  expect(await app.lockOut('a@example.com')).toBe(3600)
})

test('it runs as a program, with real password hashes', async () => {
  const url = await runExample('login/server.js')
  const statuses = []
  for (const password of ['open sesame', ...times(5, 'wrong'), 'open sesame']) {
    const body = new URLSearchParams({ email: 'demo@example.com', password })
    statuses.push((await fetch(`${url}/login`, { method: 'POST', body })).status)
  }
  expect(statuses).toEqual([200, ...times(5, 401), 429])
})
