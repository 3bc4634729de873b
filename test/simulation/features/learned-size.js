// The processes are not told how many they are, so the checks can only count on a share being at most the whole.
export const chance = 0.3

export function plan(world) {
  world.storeOptions.replicas = undefined
}
