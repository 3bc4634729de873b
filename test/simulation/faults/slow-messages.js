// Messages take about as long as the timeout, so that some are just in time and some just too late.
import { TIMEOUT_MS } from '../world/world.js'

export const chance = 0.15

export function plan(world, random) {
  const { covers } = world.trouble('slow messages', random, 4000)
  world.on('message', (message) => {
    if (!covers(world.now)) return
    message.outMs += random.between(0, TIMEOUT_MS)
    message.backMs += random.between(0, TIMEOUT_MS)
  })
}
