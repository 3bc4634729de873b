// One client makes many times the calls that can be in flight. Others, and controls, must not wait for all those.
import assert from 'node:assert/strict'
import { BUSY_MS } from '../world/world.js'

export const chance = 0.5
export const reaches = ['a bystander overtakes a flood']

export function plan(world, random) {
  const inFlight = world.store.maxOps * world.store.maxInFlight
  // The floods that the larger stores need take long to simulate.
  if (inFlight > 32 && !random.chance(20 / inFlight)) return
  const size = 5 * inFlight + 100
  // At its slowest, the store takes longer than the timeout for the batches in flight, but not for any one.
  world.network.msPerKey = random.pick(0.3, world.store.maxOps === 8 ? 10 : 0.003)

  world.on('start', () => {
    const process = random.oneOf(world.processes)
    const time = random.between(0, BUSY_MS)
    let answered = 0
    // A refusal that is repeated from memory holds up nobody.
    const count = (call) => call.answeredAt > call.madeAt && answered++
    world.whileOpen(time, process, () =>
      Promise.all(
        Array.from({ length: size }, () => world.plainCall(process, 'flooder', { id: 'flood' }).then(count)),
      ),
    )
    async function overtakes(what, promise) {
      await promise
      if (world.troublesSince(time).length > 0) return
      world.reach('a bystander overtakes a flood')
      assert.ok(answered < 0.7 * size, `${what} waited for ${answered} of a flood's ${size} calls`)
    }
    // Where every rule has one key for all, there is only one client.
    if (world.rules.some((rule) => rule.key({ key: 'a' }) !== 'everyone'))
      world.whileOpen(time, process, () => overtakes('A bystander', world.plainCall(process, 'bystander')))
    world.control(time, process, 'usage', (limiter) =>
      overtakes('A control', limiter.usage('flooder', world.limits[0].name)),
    )
  })
}
