import { createTRPCClient, httpBatchLink, httpBatchStreamLink } from '@trpc/client'
import { expect, test } from 'vitest'
import { buildServer } from '../../examples/trpc/server.js'
import { times } from '../adapters/serve.ts'
import { serveExample, tally } from './example.ts'

test('a procedure pays its cost, and a refusal is a 429 with the wait', async () => {
  const app = await serveExample(buildServer)
  const call = (name) => fetch(`${app.url}/${name}`)
  for (let i = 0; i < 2; i++) expect((await call('report')).status).toBe(200)
  const refused = await call('report')
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '60'])
  expect((await call('hello')).status).toBe(200)
  app.wait(60_000)
  expect((await call('report')).status).toBe(200)
})

test.for([httpBatchLink, httpBatchStreamLink])('one batch of 25 calls gets 10 answers: %o', async (link) => {
  const app = await serveExample(buildServer)
  let requests = 0
  app.server.on('request', () => requests++)
  const client = createTRPCClient({ links: [link({ url: app.url })] })
  const answers = await Promise.all(times(25).map(() => client.hello.query().catch(({ data }) => data.code)))
  expect([requests, tally(answers)]).toEqual([1, { Hello: 10, TOO_MANY_REQUESTS: 15 }])
})
