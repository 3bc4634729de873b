// Under the `clock` option no refusal is repeated from memory, and the fallback goes by that clock.
export const chance = 0.1

export function plan(world) {
  world.options.clock = () => Date.now()
}
