// A process's event loop is blocked: at any time, or just after a call, which holds its request back.
import { BUSY_MS } from '../world/world.js'

export const chance = 0.3
export const reaches = ['WEIRKIT_LEASE_LOST']

export function plan(world, random) {
  const { between, pick } = random
  function stall(process) {
    if (process.stalledUntil > world.now || process.stalls.length >= 3) return
    process.stalledUntil = world.now + pick(between(20, 600), between(600, 4000))
    process.stalls.push([world.now, process.stalledUntil])
    world.tell(process, `stalls until ${process.stalledUntil}`)
  }
  world.on('start', () => {
    for (const process of world.processes) world.at(between(0, BUSY_MS), process, () => stall(process))
  })
  world.on('call', ({ process }) => random.chance(0.03) && stall(process))
}
