// An idle limiter doesn't keep its process alive, and a closed one leaves no timer at all.
import assert from 'node:assert/strict'
import { AUDIT_MS } from '../world/world.js'

export function plan(world) {
  const living = () => world.processes.filter((process) => !process.dead)
  world.at(AUDIT_MS, undefined, () => {
    for (const process of living()) {
      const keepsAlive = world.loop.timersOf(process).some((timer) => timer.keepsAlive)
      assert.ok(!keepsAlive, `A timer keeps ${process.name} alive, though it is idle`)
    }
  })
  world.on('end', () => {
    for (const process of living())
      assert.equal(world.loop.timersOf(process).length, 0, `${process.name} has a timer left after \`close\``)
  })
}
