// A working store never looks down, a degraded call is announced, and every outage ends.
import assert from 'node:assert/strict'
import { CLIENTS } from '../world/app.js'
import { CALM_MS, holdsSlots, stalledMs } from '../world/world.js'

export function plan(world, { oneOf }) {
  world.on('answered', ({ id, decision, process, madeAt, warningsBefore, mayDegrade }) => {
    if (!decision?.degraded || process.closed || mayDegrade) return
    // For a moment after an outage, a process still refuses what is beyond its share.
    const isCatchingUp =
      world.options.whenDown === 'local' && world.troublesSince(madeAt - stalledMs(process) - 4000).length > 0
    const isShared =
      world.storeOptions.replicas !== 1 && process.warnings.some((code) => /DEGRADED|DOWN/.test(code))
    if (!decision.allowed && isCatchingUp && isShared) return
    assert.ok(
      world.troublesSince(madeAt - stalledMs(process)).length > 0,
      `${id} was degraded, though the store worked`,
    )
    const standing = process.warnings
      .slice(0, warningsBefore)
      .findLast((code) => code.startsWith('WEIRKIT_STORE_'))
    assert.match(
      `${standing} ${process.warnings.slice(warningsBefore)}`,
      /DEGRADED|DOWN/,
      `${id} was degraded, unannounced`,
    )
  })

  world.on('start', () => {
    for (const process of world.processes) {
      world.whileOpen(CALM_MS, process, async () => {
        const last = process.warnings.findLast((code) => /DOWN|RECOVERED/.test(code))
        assert.ok(
          process.limiter.health().up && last !== 'WEIRKIT_STORE_DOWN',
          `${process.name} never recovered`,
        )
        const { id, decision } = await world.plainCall(process, oneOf(CLIENTS), { verb: 'peek' })
        assert.ok(!decision.degraded, `${id} was degraded long after the last fault`)
      })
    }
  })

  world.on('end', () => {
    if (world.troubles.length > 0) return
    for (const process of world.processes) {
      const { name, warnings } = process
      const mayLoseLeases =
        world.resets.size > 0 ||
        world.store.steppedMs > 0 ||
        stalledMs(process) > world.limits.find(holdsSlots)?.lease / 3
      const expected = [...world.expectedWarnings, mayLoseLeases && 'WEIRKIT_LEASE_LOST']
      const uncalledFor = warnings.filter((code) => !expected.includes(code))
      assert.deepEqual(uncalledFor, [], `${name} was warned of ${uncalledFor}, though the store worked`)
    }
  })
}
