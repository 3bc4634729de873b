import { fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Redis } from 'ioredis'
import { expect, onTestFinished, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { redisStore } from 'weirkit/redis'
import { startSingle } from '../redis/groups.ts'
import { own } from '../redis/rig.ts'
import { describeWith } from '../redis/servers.ts'

describeWith('Redis', 'slots between processes', (binary) => {
  test('a process gets a slot beside one whose queue never empties', { timeout: 120_000 }, async () => {
    const { port } = await own(startSingle, binary)
    const rule = { name: 'jobs', algorithm: 'concurrency', limit: 4 }
    const input = JSON.stringify({ port, rule })
    const busy = fork(new URL('busy-process.js', import.meta.url), [input], { execArgv: [] })
    onTestFinished(() => void busy.kill('SIGKILL'))
    await once(busy, 'message')

    const client = new Redis(port, '127.0.0.1')
    onTestFinished(() => client.disconnect())
    const limiter = createLimiter({ store: redisStore({ client, timeout: '1m' }), ...rule })
    onTestFinished(() => limiter.close())
    for (let i = 0; i < 5; i++) {
      // The other process takes the slot back meanwhile.
      await sleep(500)
      // A slot is left every 2.5 s. A busy machine may miss some.
      await expect(limiter.run('k', () => 'ran', { maxWait: '15s' })).resolves.toBe('ran')
    }
    expect(busy.exitCode).toBe(null)
  })
})
