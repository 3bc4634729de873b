// One server or all refuse every request for a while, or one process is cut off from them.
import { SERVERS } from '../world/network.js'

export const chance = 0.25

export function plan(world, random) {
  const { between, oneOf, pick, times } = random
  world.on('start', () =>
    times(1, 3, () => {
      const { covers } = world.trouble('an outage', random, pick(600, 4000))
      const server = world.store.partitioned ? pick(undefined, between(0, SERVERS - 1)) : undefined
      const process = pick(undefined, oneOf(world.processes))
      const breaks = random.chance(0.7)
      world.on('message', (message) => {
        const isHit =
          message.server === (server ?? message.server) && message.process === (process ?? message.process)
        if (isHit && covers(world.now)) Object.assign(message, { loses: 'request', breaks })
      })
    }),
  )
}
