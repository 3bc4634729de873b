import { expect, test } from 'vitest'
import { buildServer } from '../../examples/graphql/server.js'
import { serveExample, tally } from './example.ts'

async function start() {
  const app = await serveExample(buildServer)
  async function ask(query, more = {}) {
    const response = await fetch(`${app.url}/graphql`, {
      method: 'POST',
      body: JSON.stringify({ query, ...more }),
    })
    const { status, headers } = response
    const [spent, retryAfter] = [1000 - headers.get('ratelimit-remaining'), headers.get('retry-after')]
    return { status, spent, retryAfter, ...(await response.json()) }
  }
  return { ...app, ask }
}

test.for([
  [6, '{ users(first: 5) { name } }'],
  [61, '{ users(first: 5) { name friends { name } } }'],
  [12, '{ a: users(first: 5) { name } b: users(first: 5) { name } }'],
  [6, '{ users(first: 5) { ... on User { ...N } } } fragment N on User { name }'],
  [21, 'query ($n: Int) { users(first: $n) { name } }', { variables: { n: 20 } }],
  [31, 'query ($n: Int = 30) { users(first: $n) { name } }'],
  [11, '{ users(first: null) { name } }'],
  [7, '{ a: users(first: 5) { name } b: users(first: -5) { name } }'],
  [51, 'query A { __typename } query B { users(first: 50) { name } }', { operationName: 'B' }],
])('a query that costs %i: %s', async ([cost, query, more]) => {
  const { ask } = await start()
  expect(await ask(query, more)).toMatchObject({ status: 200, spent: cost, data: {} })
})

test('a query waits until its points are back', async () => {
  const { ask, wait } = await start()
  const query = '{ users(first: 599) { name } }'
  expect((await ask(query)).data.users).toHaveLength(599)
  expect(await ask(query)).toMatchObject({
    status: 429,
    retryAfter: '12',
    errors: [{ extensions: { cost: 600 } }],
  })
  wait(12_000)
  expect((await ask(query)).status).toBe(200)
})

test('a query that can never fit is refused without running', async () => {
  const { ask } = await start()
  const doubling = Array.from(
    { length: 40 },
    (_, n) => `fragment F${n} on User { ...F${n + 1} ...F${n + 1} }`,
  )
  for (const query of [
    `{ users { ${'friends(first: 2000000000) { '.repeat(40)} name ${'}'.repeat(42)}`,
    `{ users { ...F0 } } ${doubling.join(' ')} fragment F40 on User { name }`,
  ]) {
    const errors = [{ message: 'This query costs too much.' }]
    expect(await ask(query)).toMatchObject({ status: 429, spent: 0, retryAfter: null, errors })
  }
})

test('invalid queries are limited by their number', async () => {
  const { ask } = await start()
  const invalid = ['{', '{ users { ...A } } fragment A on User { ...A }', '{ __schema { types { name } } }']
  const statuses = []
  for (let i = 0; i < 62; i++) statuses.push((await ask(invalid[i % 3])).status)
  expect(tally(statuses)).toEqual({ 400: 60, 429: 2 })
})
