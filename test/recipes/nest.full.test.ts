import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import supertest from 'supertest'
import { test } from 'vitest'
import { examplePath, runExample } from './example.ts'

test('the Nest example compiles against the built package, and runs', async () => {
  await promisify(execFile)('npm', ['run', 'build'], { cwd: examplePath('nest') })
  const client = supertest(await runExample('nest/dist/main.js'))
  await client.get('/reports').expect(200, { reports: ['full'], remaining: 99 })
  for (const status of [201, 201, 429]) await client.post('/reports/export').expect(status)
  await client.get('/reports/budget').expect({ remaining: 97, affordsFullReport: true })
  for (const status of [200, 200, 200, 200, 429]) await client.get('/reports/full').expect(status)
  await client.get('/reports/budget').expect({ remaining: 17, affordsFullReport: false })
}, 60_000)
