// Calls wait with `acquire` or `run`. Those that still wait when all has long been calm are aborted.
import assert from 'node:assert/strict'
import { CALM_MS } from '../world/world.js'

export const chance = 0.4
export const reaches = [
  'a call waits and is admitted',
  'a wait is aborted',
  'WEIRKIT_WAIT_EXCEEDED',
  'WEIRKIT_CLOSED',
]

/** A call that waits looks at the store every 2 s at least. */
const PATIENCE_MS = 3000
const LAST_ABORT_MS = CALM_MS + PATIENCE_MS + 1000

export function plan(world, random) {
  const { pick } = random
  const share = pick(0.3, 1)
  world.options.maxWaiting = pick(10_000, 10_000, 5)

  world.on('call', (call) => {
    if (call.verb !== 'consume' || !random.chance(share)) return
    const controller = new AbortController()
    call.verb = pick('acquire', 'run')
    call.priority = pick(0, 0, 0, 1)
    call.maxWait = pick(0, 200, 3000, Infinity, Infinity)
    const options = {
      cost: call.cost,
      maxWait: call.maxWait,
      priority: call.priority,
      signal: controller.signal,
    }
    const workMs = pick(1, 30, 700)

    world.at(random.chance(0.2) ? world.now + pick(0, 3, 30, 500) : LAST_ABORT_MS, call.process, () => {
      call.abortedAt = world.now
      controller.abort(new Error('Aborted.'))
    })

    async function work(decision) {
      call.answer(decision)
      await new Promise((resolve) => setTimeout(resolve, workMs))
      call.releasedAt = world.now
    }

    call.ask = async (limiter) => {
      try {
        if (call.verb === 'run') await limiter.run(call, work, options)
        else call.answer(await limiter.acquire(call, options))
        assert.ok(call.admitted, `${call.id} went on with a refusal`)
        world.reach('a call waits and is admitted', call.answeredAt > call.madeAt + 500)
      } catch (error) {
        const isAbort = error === controller.signal.reason
        if (!isAbort && error.code !== 'WEIRKIT_WAIT_EXCEEDED' && error.code !== 'WEIRKIT_CLOSED') throw error
        world.reach(isAbort ? 'a wait is aborted' : error.code)
        call.answer(undefined, error)
      }
    }
  })

  // Nothing starves: if the first in a process's queue would pass all along, that process admits some call.
  world.on('start', () => {
    for (const process of world.processes) {
      world.at(CALM_MS, world.auditor, async () => {
        const calls = world.calls.filter((call) => call.process === process && call.waits)
        const waiting = calls.filter((call) => call.answeredAt === Infinity)
        const first = waiting.find((call) => call.priority > 0) ?? waiting[0]
        if (first === undefined || process.closed || process.dead) return
        // A leaky bucket's delay is a wait for a call that has been charged.
        if (world.rules.some((rule) => rule.algorithm === 'leaky-bucket')) return
        while (world.now < CALM_MS + PATIENCE_MS) {
          if (!(await world.auditor.limiter.peek(first, first.cost)).allowed) return
          await new Promise((resolve) => setTimeout(resolve, 50))
        }
        const hasMoved = waiting.some((call) => call.answeredAt < Infinity)
        assert.ok(hasMoved, `${first.id} went on waiting, though it would have passed`)
      })
    }
  })
}
