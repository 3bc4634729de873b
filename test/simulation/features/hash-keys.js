export const chance = 0.2

export function plan(world) {
  world.storeOptions.hashKeys = true
}
