export const chance = 0.3

export function plan(world, random) {
  world.on('call', (call) => {
    if (random.chance(0.2)) call.verb = 'peek'
  })
}
