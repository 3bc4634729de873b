// A working Redis, and a process that is given too much at once. These run with the default timeout.
import { once } from 'node:events'
import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import express from 'express'
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { rateLimit } from 'weirkit/express'
import { redisStore } from 'weirkit/redis'
import { FULL, inFull } from '../matrix.ts'
import { passed } from '../stores/rig.ts'
import { startCluster, startSingle } from './groups.ts'
import { clientOf, LONG, limiterOn, own, shared, times } from './rig.ts'
import { describeWith, HOST, until } from './servers.ts'

const DEFAULT_TIMEOUT = { timeout: undefined }

const blockFor = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)
const degraded = (decisions) => decisions.filter((decision) => decision.degraded).length

/** Writes all the requests at once, each under its id, and waits for all the responses. */
async function pipeline(port, ids) {
  const socket = connect(port, HOST)
  const requests = ids.map((id) => `GET / HTTP/1.1\r\nHost: test\r\nX-User-Id: ${id}\r\n`)
  socket.resume().write(`${requests.join('\r\n')}Connection: close\r\n\r\n`)
  await once(socket, 'end')
}

describeWith('Redis', 'a flood on a working server', (binary) => {
  const group = shared(startSingle, binary)
  beforeEach(() => group.server.call('FLUSHALL'))

  describe.each(['node-redis', 'ioredis'])('%s', (name) => {
    test.runIf(FULL || name === 'node-redis')(
      'bursts of 6,000 pipelined requests get a client just its limit',
      async () => {
        const warnings = []
        const handled = { spent: 0, own: 0 }
        const store = redisStore({ client: await clientOf(name, group) })
        const key = { header: 'x-user-id' }
        const server = express()
          .use(
            rateLimit({ store, key, limit: 100, window: LONG, onWarning: ({ code }) => warnings.push(code) }),
          )
          .get('/', (request, response) => response.end(String(++handled[request.get('x-user-id')])))
          .listen(0, HOST)
        onTestFinished(() => void server.close())
        await once(server, 'listening')

        const ids = [...Array(1400).fill('spent'), ...Array(100).fill('own')]
        for (let burst = 0; burst < (FULL ? 4 : 2); burst++)
          await times(4, () => pipeline(server.address().port, ids))
        expect({ handled, warnings }).toEqual({ handled: { spent: 100, own: 100 }, warnings: [] })
      },
    )

    test('of 20,000 calls in one tick none is degraded, though the event loop keeps stalling', async () => {
      const limiter = limiterOn(await clientOf(name, group), { limit: 1, window: LONG }, DEFAULT_TIMEOUT)
      await limiter.consume('first')
      const pending = times(20_000, (i) => limiter.consume(`k${i % 15_000}`))
      // Longer than the timeout, and just when requests are waiting in the client to be written.
      for (let stall = 0; stall < 3; stall++) {
        await null
        blockFor(300)
        await new Promise(setImmediate)
      }
      const decisions = await pending
      expect([degraded(decisions), passed(decisions), limiter.warnings]).toEqual([0, 15_000, []])
    })

    test.for([
      ...(FULL || name === 'ioredis' ? [{ slots: 10_000, leaseMs: 3000 }] : []),
      ...inFull({ slots: 30_000, leaseMs: 6000 }),
    ])('a process keeps $slots slots past a lease of $leaseMs ms', async ({ slots, leaseMs }) => {
      const rule = { algorithm: 'concurrency', limit: slots, lease: leaseMs }
      const limiter = limiterOn(await clientOf(name, group), rule, DEFAULT_TIMEOUT)
      const held = await times(slots, () => limiter.consume('k'))
      await sleep(leaseMs * 1.4)
      expect(await limiter.peek('k')).toMatchObject({ remaining: 0, degraded: false })
      await Promise.all(held.map((decision) => decision.release()))
      expect([(await limiter.peek('k', 0)).remaining, degraded(held), limiter.warnings]).toEqual([
        slots,
        0,
        [],
      ])
    })

    test('a holder hears that its slots have lapsed', async () => {
      const client = await clientOf(name, group)
      const limiter = limiterOn(client, { algorithm: 'concurrency', lease: '1s' })
      await limiter.consume('k')
      blockFor(1100)
      await until(() => limiter.warnings.length > 0)
      expect(limiter.warnings).toEqual(['WEIRKIT_LEASE_LOST'])
    })
  })
})

describeWith('Redis', 'a flood on a working Cluster', (binary) => {
  test.each(['node-redis', ...inFull('ioredis')])(
    '%s: none of 20,000 split calls is degraded',
    async (name) => {
      const rules = ['a', 'b'].map((rule) => ({ name: rule, window: LONG, key: (i) => `${rule}${i}` }))
      const limiter = limiterOn(
        await clientOf(name, await own(startCluster, binary)),
        { rules },
        DEFAULT_TIMEOUT,
      )
      // A Cluster client connects to each master at its first command, which is not the subject here.
      await until(async () => degraded(await times(100, (i) => limiter.peek(i))) === 0)
      const decisions = await times(20_000, (i) => limiter.consume(i))
      expect([degraded(decisions), passed(decisions)]).toEqual([0, 20_000])
    },
  )
})
