import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Queue } from './queue.js'

test('the first call is the earliest of the highest priority, whichever have left', () => {
  const steps = fc.array(fc.record({ priority: fc.nat(3), leaver: fc.option(fc.nat(), { freq: 2 }) }), {
    size: 'medium',
  })
  const holds = fc.property(steps, (steps) => {
    const queue = new Queue()
    const sorted = []
    steps.forEach(({ priority, leaver }, order) => {
      sorted.push({ priority, order })
      queue.add(sorted.at(-1))
      sorted.sort((a, b) => b.priority - a.priority || a.order - b.order)
      if (leaver !== null) queue.remove(sorted.splice(leaver % sorted.length, 1)[0])
    })
    for (const waiter of sorted) {
      expect(queue.first?.order).toBe(waiter.order)
      queue.remove(waiter)
    }
    expect(queue.first).toBeUndefined()
  })
  fc.assert(holds, { seed: 1 })
})
