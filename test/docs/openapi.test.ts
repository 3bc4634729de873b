import { rmSync } from 'node:fs'
import express from 'express'
import Fastify from 'fastify'
import supertest from 'supertest'
import { afterAll, expect, test } from 'vitest'
import { rateLimit } from 'weirkit/express'
import { emptyProject } from '../packaging/project.ts'
import { writeSamples } from './samples.ts'

const project = emptyProject()
afterAll(() => rmSync(project, { recursive: true }))
const { TooManyRequests, addRateLimit } = await import(writeSamples('docs/guides/openapi.md', project)[0])

/** Checks a body against the documented schema with Fastify's validator. Gives 'valid', or the error. */
async function validate(body) {
  const schema = { ...TooManyRequests.content['application/json'].schema, additionalProperties: false }
  const app = Fastify({ ajv: { customOptions: { coerceTypes: false, removeAdditional: false } } })
  app.post('/', { schema: { body: schema } }, async () => 'valid')
  return (await app.inject({ method: 'POST', url: '/', body })).body
}

test('a refusal has the documented headers and body', async () => {
  const client = supertest(express().use(rateLimit({ limit: 1 }), (_request, response) => response.end()))
  await client.get('/').expect(200)
  const { headers, body } = await client
    .get('/')
    .expect(429)
    .expect('Content-Type', /^application\/json/)
  for (const name of Object.keys(TooManyRequests.headers))
    expect(headers[name.toLowerCase()]).toMatch(/^\d+$/)
  expect(await validate(body)).toBe('valid')
})

test('a request that can never pass has the documented body, and no Retry-After', async () => {
  const client = supertest(express().use(rateLimit({ limit: 1, cost: 2 })))
  const { headers, body } = await client.get('/').expect(429)
  expect(headers).not.toHaveProperty('retry-after')
  expect(await validate(body)).toBe('valid')
})

test('addRateLimit adds the 429 to every operation, and changes nothing else', () => {
  const [ok, own] = [{ description: 'ok' }, { description: 'own' }]
  const document = {
    paths: { '/a': { parameters: [], get: { responses: { 200: ok } }, post: { responses: { 429: own } } } },
  }
  addRateLimit(document)
  const shared = { $ref: '#/components/responses/TooManyRequests' }
  expect(document).toEqual({
    paths: {
      '/a': {
        parameters: [],
        get: { responses: { 200: ok, 429: shared } },
        post: { responses: { 429: own } },
      },
    },
    components: { responses: { TooManyRequests } },
  })
})
