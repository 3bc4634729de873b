// Runs the driver of docs/guides/drivers.md, as it is printed there, against a real MongoDB.
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { transformSync } from 'esbuild'
import { MongoClient } from 'mongodb'
import { expect, onTestFinished, test } from 'vitest'
import { defineStore } from 'weirkit/store'
import { checkStore } from 'weirkit/store/testing'
import { condaBin } from '../../scripts/conda.js'
import { startServer } from '../../scripts/postgres.js'
import { times } from '../redis/rig.ts'
import { freePort, HOST, until } from '../redis/servers.ts'
import { passed } from '../stores/rig.ts'
import { YEARLY } from './fleet.ts'
import { limiterOn } from './rig.ts'
import { describeIf } from './servers.ts'

const bin = condaBin('mongodb')

describeIf(bin, "the docs' MongoDB driver", 'Install micromamba, and MongoDB will be fetched.', () => {
  test('passes checkStore, and holds four stores to one limit', async () => {
    const directory = mkdtempSync(join(tmpdir(), 'weirkit-mongodb-'))
    const port = await freePort()
    const flags = [
      '--dbpath',
      directory,
      '--bind_ip',
      HOST,
      '--port',
      port,
      '--replSet',
      'test',
      '--nounixsocket',
    ]
    const child = await startServer(join(bin, 'mongod'), flags, /Waiting for connections/)
    const client = new MongoClient(`mongodb://${HOST}:${port}/test?directConnection=true`)
    onTestFinished(async () => {
      await client.close()
      if (child.kill('SIGKILL')) await once(child, 'exit')
      rmSync(directory, { recursive: true })
    })
    const admin = client.db('admin')
    await admin.command({ replSetInitiate: { _id: 'test', members: [{ _id: 0, host: `${HOST}:${port}` }] } })
    await until(async () => (await admin.command({ hello: 1 })).isWritablePrimary)

    const page = readFileSync(new URL('../../docs/guides/drivers.md', import.meta.url), 'utf8')
    const sample = join(directory, 'driver.mjs')
    writeFileSync(sample, transformSync(/```ts\n(.*?)```/s.exec(page)[1], { loader: 'ts' }).code)
    const { mongoDriver } = await import(sample)
    await checkStore(() => mongoDriver(client))

    const rules = [
      { name: 'user', limit: 30, ...YEARLY },
      { name: 'all', limit: 250, key: () => 'all', ...YEARLY },
    ]
    const limiters = await times(4, async () =>
      limiterOn(defineStore(await mongoDriver(client), { timeout: '1m' }), { rules }),
    )
    expect(passed(await times(2000, (i) => limiters[i % 4].consume(i % 11)))).toBe(250)
    expect(limiters.flatMap((limiter) => limiter.codes())).toEqual([])
  })
})
