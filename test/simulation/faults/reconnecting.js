// A process's client says that it is connecting, so nothing may be handed to it.
export const chance = 0.1

export function plan(world, random) {
  world.on('start', () => {
    const process = random.oneOf(world.processes)
    const { from, endsAt } = world.trouble(`${process.name} reconnecting`, random, random.pick(400, 4000))
    world.at(from, undefined, () => Object.assign(process, { connecting: true }))
    world.at(endsAt, undefined, () => Object.assign(process, { connecting: false }))
  })
}
