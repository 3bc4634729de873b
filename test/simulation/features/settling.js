import { holdsSlots } from '../world/world.js'

export const chance = 0.5
export const reaches = ['a degraded call is settled', 'slots are changed']

export function plan(world, random) {
  const { pick } = random
  world.on('answered', (call) => {
    if (!call.admitted || random.chance(0.5)) return
    world.whileOpen(world.now + pick(0, 10, 300, 1000), call.process, () => {
      // A number other than 0 leaves the slots alone, and slots that have been released can't be taken again.
      const amount = pick(0, 0, 0.5, 2, 4)
      const byName = random.chance(0.3)
      const changesSlots = (byName || amount === 0) && call.cost > 0 && call.releasedAt === Infinity
      for (const rule of world.rules) if (changesSlots || !holdsSlots(rule)) call.settled[rule.name] = amount
      world.reach('a degraded call is settled', call.decision.degraded)
      world.reach('slots are changed', changesSlots && amount > 0 && world.rules.some(holdsSlots))
      world.tell(call.process, `settles ${call.id} at ${JSON.stringify(call.settled)}`)
      return call.track(call.decision.settle(byName ? call.settled : amount))
    })
  })
}
