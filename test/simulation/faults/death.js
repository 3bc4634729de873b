// A process is killed, or closes its limiter and exits as soon as that has resolved.
import { BUSY_MS } from '../world/world.js'

export const chance = 0.25

export function plan(world, { between, oneOf, pick }) {
  world.on('start', () => {
    const process = oneOf(world.processes)
    const ending = pick('is killed', 'shuts down')
    world.at(between(0, BUSY_MS), process, async () => {
      world.tell(process, ending)
      if (ending === 'shuts down') await process.close()
      else process.killed = true
      world.loop.at(world.now, process, () => Object.assign(process, { dead: true }))
    })
  })
}
