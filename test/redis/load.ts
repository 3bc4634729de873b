import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import { CLIENTS, isReady } from './clients.js'
import { clientOf, LONG, limiterOn } from './rig.ts'
import { until } from './servers.ts'

const RULE = { name: 'load', limit: 10, window: LONG }
const RECOVERY_MS = 2000

/** Steady calls from one client, with the default timeout. Each has its own key, which shows its charges. */
class Load {
  calls = []
  running = true
  phase = 'before'

  constructor(name, client, timeout) {
    this.name = name
    this.client = client
    this.limiter = limiterOn(client, RULE, { timeout })
    this.finished = Promise.all([0, 1, 2, 3].map(() => this.keepCalling()))
    onTestFinished(() => this.stop())
  }

  async keepCalling() {
    while (this.running) {
      const call = { key: `${this.name}-${this.calls.length}`, phase: this.phase }
      this.calls.push(call)
      call.decision = await this.limiter.consume(call.key)
      await sleep(10)
    }
  }

  /** Waits for this many new calls to be decided in Redis, or without it. */
  async sees(count, { degraded }) {
    const from = this.calls.length
    await until(
      () => this.calls.slice(from).filter((call) => call.decision?.degraded === degraded).length >= count,
    )
  }

  stop() {
    this.running = false
    return this.finished
  }
}

/** A load from each kind of client. An unhandled rejection fails the run by itself. */
export async function underLoad(group, timeout = undefined) {
  const clients = await Promise.all(CLIENTS.map((name) => clientOf(name, group)))
  const loads = clients.map((client, index) => new Load(CLIENTS[index], client, timeout))
  const each = (step) => Promise.all(loads.map(step))
  await each((load) => load.sees(20, { degraded: false }))

  return {
    loads,
    goesOn: () => each((load) => load.sees(20, { degraded: false })),

    /** With the fault in force: calls are answered, and a throttled key stays so. */
    async survives() {
      for (const load of loads) load.phase = 'during'
      await each((load) => load.sees(60, { degraded: true }))
      for (const load of loads) {
        expect(load.limiter.warnings).toContain('WEIRKIT_STORE_DOWN')
        expect(await load.limiter.consume('greedy')).toMatchObject({ reason: 'limit', degraded: true })
        load.phase = 'after'
      }
    },

    throttle: () =>
      each(({ limiter }) =>
        until(async () => {
          const { allowed, degraded } = await limiter.consume('greedy')
          return !allowed && !degraded
        }),
      ),

    recovers: () =>
      each(async (load) => {
        // node-redis's Sentinel client says it is ready all through a failover, so it has to show it.
        await until(() => isReady(load.client) && load.client.set('ready', 'yes'))
        const readyAt = performance.now()
        // On a Cluster, calls for the other masters were never degraded, so they show nothing.
        await until(() => load.limiter.warnings.includes('WEIRKIT_STORE_RECOVERED'))
        await load.sees(1, { degraded: false })
        expect(performance.now() - readyAt, load.name).toBeLessThan(RECOVERY_MS)
      }),

    /** Stops, and holds what Redis has against what each call was told. */
    async audit({ mayForget = false, untouchedDuring = true } = {}) {
      await each((load) => load.stop())
      await each(async ({ name, client, calls, limiter }) => {
        await limiter.close()
        const auditor = limiterOn(client, RULE)
        const states = await Promise.all(calls.map((call) => auditor.peek(call.key)))
        calls.forEach(({ key, decision, phase }, index) => {
          const { remaining, degraded } = states[index]
          const possible = [1]
          if (mayForget && phase === 'before') possible.push(0)
          // A degraded call is caught up with, and Redis may have run it too if it was in flight.
          if (decision.degraded && !(phase === 'during' && untouchedDuring)) possible.push(2)
          expect([decision.allowed, degraded], key).toEqual([true, false])
          expect(possible, `charges of ${key}, made ${phase} the fault by ${name}`).toContain(
            RULE.limit - remaining,
          )
        })
      })
    },
  }
}
