// One server or all stand still for a while. Either they get to no request, or their replies are held up.
import { SERVERS } from '../world/network.js'

export const chance = 0.35
export const reaches = ['WEIRKIT_STORE_DEGRADED', 'WEIRKIT_STORE_DOWN', 'WEIRKIT_STORE_RECOVERED']

export function plan(world, random) {
  const { between, pick, times } = random
  times(1, pick(1, 3), () => {
    const { covers, endsAt } = world.trouble('a freeze', random, pick(600, 600, 4000))
    const server = world.store.partitioned ? pick(undefined, between(0, SERVERS - 1)) : undefined
    const holds = pick('outMs', 'backMs')
    world.on('message', (message) => {
      const arrivesAt = world.now + message.outMs
      if (covers(arrivesAt) && message.server === (server ?? message.server))
        message[holds] += endsAt - arrivesAt
    })
  })
}
