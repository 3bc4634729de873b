// A Redis that is far away, or keeps freezing.
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { passed } from '../stores/rig.ts'
import { clientFor, disconnect } from './clients.js'
import { startSingle } from './groups.ts'
import { startRelay } from './relay.ts'
import { clientOf, LONG, limiterOn, own, times } from './rig.ts'
import { describeWith, until } from './servers.ts'

const admittedLocally = (decisions) => passed(decisions.filter((decision) => decision.degraded))

describeWith('Redis', 'a slow server', (binary) => {
  describe.each(['node-redis', 'ioredis'])('%s', (name) => {
    test('six freezes admit one share between them', async () => {
      const group = await own(startSingle, binary)
      const limiter = limiterOn(
        await clientOf(name, group),
        { limit: 100, window: LONG },
        { timeout: '250ms' },
      )
      const decisions = []
      for (let freeze = 0; freeze < 6; freeze++) {
        await until(async () => !(await limiter.peek('k')).degraded)
        decisions.push(await limiter.consume('k'))
        group.server.freeze()
        decisions.push(...(await times(150, () => limiter.consume('k'))))
        await sleep(150)
        group.server.thaw()
      }
      expect(admittedLocally(decisions)).toBe(99)
      expect(passed(decisions)).toBe(100)
    })

    test('a round trip that jitters around the timeout multiplies no budget', async () => {
      let packets = 0
      const relay = await startRelay(
        (await own(startSingle, binary)).port,
        () => 100 + ((packets++ * 7) % 16),
      )
      const limiter = limiterOn(
        await clientOf(name, relay),
        { limit: 100, window: LONG },
        { timeout: '250ms' },
      )
      const pending = []
      for (let call = 0; call < 1200; call++) {
        pending.push(limiter.consume('k'))
        await sleep(10)
      }
      const decisions = await Promise.all(pending)
      expect(admittedLocally(decisions)).toBeLessThanOrEqual(100)
      expect(passed(decisions) - admittedLocally(decisions)).toBeLessThanOrEqual(100)
      expect(limiter.warnings).not.toContain('WEIRKIT_STORE_DOWN')
    })

    test('a call that was admitted locally and charged late stays charged, and settles in Redis', async () => {
      const group = await own(startSingle, binary)
      // The relay asks for a delay on each request, and then on its reply.
      const delaysMs = []
      const relay = await startRelay(group.port, () => delaysMs.shift() ?? 0)
      const rule = { limit: 10, window: LONG }
      const limiter = limiterOn(await clientOf(name, relay), rule, { timeout: '500ms' })
      const observer = limiterOn(await clientOf(name, group), rule)
      const remaining = async () => (await observer.peek('k', 0)).remaining
      await until(async () => !(await limiter.peek('k')).degraded)

      delaysMs.push(0, 1200)
      const decision = await limiter.consume('k', 4)
      // Replies come in order, so the late one has been read by then.
      await until(async () => !(await limiter.peek('k')).degraded)
      expect([decision.allowed, decision.degraded, await remaining()]).toEqual([true, true, 6])
      await decision.settle(1)
      expect(await remaining()).toBe(9)
    })
  })

  test.each([
    ['node-redis', {}],
    ['ioredis', {}],
    ['ioredis', { lazyConnect: true }],
  ])('%s %j: a new client and store for each call hold one limit', async (name, options) => {
    const relay = await startRelay((await own(startSingle, binary)).port, () => 40)
    const decisions = await times(8, () => {
      const client = clientFor(name, relay, options)
      onTestFinished(() => disconnect(client))
      if (name === 'node-redis') client.connect().catch(() => {})
      // Connecting, asking the time and deciding take longer than this together, but none does alone.
      return limiterOn(client, { limit: 3, window: LONG }, { timeout: '300ms' }).consume('k')
    })
    expect([passed(decisions), admittedLocally(decisions)]).toEqual([3, 0])
  })
})
