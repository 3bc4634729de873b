// A client whose connection breaks before the reply sends the request again: at once, or when it has reconnected.
export const chance = 0.4

export function plan(world, random) {
  if (!world.store.resends) return
  const slowly = random.chance(0.3) ? world.trouble('slow reconnections', random, 4000) : undefined
  world.on('message', (message) => {
    if (random.chance(0.1)) message.resendsAfterMs = slowly?.covers(world.now) ? random.between(200, 1500) : 2
  })
}
