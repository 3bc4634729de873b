import request from 'supertest'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ORIGIN, runExample } from '../examples/run-example.ts'
import { startSingle } from './groups.ts'
import { own } from './rig.ts'
import { describeWith, HOST, until } from './servers.ts'

describeWith('Redis', 'examples/redis', (binary) => {
  test('its processes share one limit, and hold it when Redis dies', async () => {
    const { server, port } = await own(startSingle, binary)
    vi.stubEnv('REDIS_URL', `redis://${HOST}:${port}`)
    onTestFinished(() => void vi.unstubAllEnvs())
    const example = runExample('redis')
    const origin = await example.printed(ORIGIN)
    await until(async () => /connected_clients:4/.test(await server.call('INFO', 'clients')))

    // Each request has a connection of its own, and those go to the processes in turn.
    async function send(count) {
      const responses = []
      for (let i = 0; i < count; i++)
        responses.push(await request(origin).get('/').set('Connection', 'close'))
      return responses.filter((response) => response.status !== 429).map((response) => response.body)
    }

    const admitted = await send(60)
    expect(admitted.map((body) => body.remaining)).toEqual(Array.from({ length: 30 }, (_, i) => 29 - i))
    expect(new Set(admitted.map((body) => body.pid)).size).toBe(3)

    await server.kill()
    expect(await send(15)).toEqual([])
  })
})
