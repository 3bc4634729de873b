import { rmSync } from 'node:fs'
import { join } from 'node:path'
import supertest from 'supertest'
import { expect, onTestFinished, test, vi } from 'vitest'
import { writeSamples } from '../docs/samples.ts'
import { ROOT } from '../packaging/project.ts'
import { START } from '../stores/rig.ts'

test('GET /usage shows a client its own usage, even when it has none left', async () => {
  vi.useFakeTimers({ now: START, toFake: ['Date'] })
  const [sample] = writeSamples('docs/guides/usage.md', join(ROOT, 'test/node_modules'), {
    suffix: '.usage.mjs',
  })
  onTestFinished(() => {
    vi.useRealTimers()
    rmSync(sample)
  })
  const client = supertest((await import(sample)).app)
  const get = (path, key) => client.get(path).set('x-api-key', key)
  await Promise.all(Array.from({ length: 60 }, () => get('/', 'acme')))
  await get('/', 'acme').expect(429)
  expect((await get('/usage', 'acme').expect(200)).body.quotas).toEqual([
    { name: 'minute', used: 60, limit: 60, remaining: 0, resetAt: START + 60_000 },
    { name: 'day', used: 60, limit: 10_000, remaining: 9940, resetAt: START + 86_400_000 },
  ])
  expect((await get('/usage', 'other')).body.quotas).toMatchObject([{ used: 0 }, { used: 0 }])
})
