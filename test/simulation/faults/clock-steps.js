// The wall clock of a process, or that of the store, is set forward or back.
import { BUSY_MS } from '../world/world.js'

export const chance = 0.2

export function plan(world, { between, oneOf, pick, times }) {
  world.on('start', () =>
    times(1, 2, () => {
      const owner = oneOf([world.store, ...world.processes])
      const stepMs = pick(-1, 1) * pick(400, 5000, 3_600_000)
      owner.steppedMs += Math.abs(stepMs)
      world.at(between(0, BUSY_MS), undefined, () => {
        world.tell(owner, `has its clock set by ${stepMs} ms`)
        owner.clockMs += stepMs
      })
    }),
  )
}
