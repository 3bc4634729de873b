import supertest from 'supertest'
import { expect, test } from 'vitest'
import { buildServer } from '../../examples/metrics/server.js'
import { runExample, scrape, serveExample } from '../recipes/example.ts'

test('the example serves decisions to Prometheus, even to a throttled address, and names no client', async () => {
  const { url } = await serveExample(buildServer)
  for (let i = 0; i < 12; i++)
    await supertest(url)
      .get('/')
      .expect(i < 10 ? 200 : 429)
  const { text, counts } = await scrape(url)
  expect(counts).toEqual({
    'current allowed': 10,
    'current refused': 2,
    'proposed allowed shadow': 5,
    'proposed refused shadow': 7,
  })
  expect(text).toContain('# TYPE weirkit_decisions_total counter')
  expect(text).not.toContain('127.0.0.1')
})

test('it runs as a program', async () => {
  const url = await runExample('metrics/server.js')
  await supertest(url).get('/').expect(200)
  expect((await scrape(url)).counts).toEqual({ 'current allowed': 1, 'proposed allowed shadow': 1 })
})
