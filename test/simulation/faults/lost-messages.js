export const chance = 0.15
export const reaches = ['WEIRKIT_SETTLE_LOST']

export function plan(world, random) {
  const { covers } = world.trouble('lost messages', random, 4000)
  world.on('message', (message) => {
    if (!covers(world.now) || !random.chance(0.3)) return
    Object.assign(message, { loses: random.pick('request', 'reply'), breaks: random.chance(0.5) })
  })
}
