// The store can't read one client's keys. That degrades the calls of that client, and of nobody else.
import assert from 'node:assert/strict'
import { BUSY_MS } from '../world/world.js'

export const chance = 0.3
export const reaches = ['WEIRKIT_UNREADABLE_KEY']

export function plan(world, { between, oneOf, times }) {
  // Only the plain transport has such a key, which it knows by name.
  if (!world.parts.includes('transport') || world.storeOptions.hashKeys) return
  world.expectedWarnings.push('WEIRKIT_UNREADABLE_KEY')
  world.on('start', () => {
    const process = oneOf(world.processes)
    times(4, 10, () =>
      world.whileOpen(between(0, BUSY_MS), process, async () => {
        const { id, decision } = await world.plainCall(process, 'unreadable', { mayDegrade: true })
        const isExplained = !decision.degraded || world.troubles.length > 0 || process.heard('UNREADABLE_KEY')
        assert.ok(isExplained, `${id} met an unreadable key, unannounced`)
      }),
    )
  })
}
