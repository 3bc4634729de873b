import { createLimiter } from '@weirkit/core'
import { onTestFinished } from 'vitest'
import { FakeTransport } from './fake-transport.ts'
import { wait } from './rig.ts'

export const DAILY = { algorithm: 'calendar', limit: 1000 }

/** Processes with default options, each with a line of its own to one store. */
export function fleetOf(size, options = DAILY) {
  const { memory } = new FakeTransport()
  const members = []

  function start(mode = 'up') {
    const transport = Object.assign(new FakeTransport(), { memory, mode })
    const store = transport.store()
    const warnings = []
    const limiter = createLimiter({ store, onWarning: ({ code }) => warnings.push(code), ...options })
    onTestFinished(() => limiter.close())
    members.push({ transport, store, limiter, warnings })
    return members.at(-1)
  }

  /** Spreads calls evenly, and resolves with how many were admitted. */
  async function send(count, key = 'k', among = members) {
    let admitted = 0
    for (let i = 0; i < count; i++) admitted += (await among[i % among.length].limiter.consume(key)).allowed
    return admitted
  }

  /** Each process has a call of another client's in each second. */
  async function work(seconds) {
    for (let second = 0; second < seconds; second++) {
      for (const { limiter } of members) await limiter.consume('other', 0)
      await wait(1000)
    }
  }

  function set(mode) {
    for (const { transport } of members) transport.mode = mode
  }

  for (let i = 0; i < size; i++) start()
  const used = async (key = 'k') => (await members[0].limiter.usage(key))[0].used
  return { members, start, send, work, set, used }
}
