import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HeavyHitters } from './heavy-hitters.js'
import { TopClients } from './top-clients.js'

test('a key above its share of the stream is kept, and its true count lies within its bounds', () => {
  const capacity = 8
  const key = fc.oneof(fc.nat(1), fc.nat(200)).map(String)
  const stream = fc.array(fc.tuple(key, fc.integer({ min: 1, max: 4 })), { size: 'large' })
  fc.assert(
    fc.property(stream, (calls) => {
      const hitters = new HeavyHitters(capacity)
      const truth = new Map()
      let total = 0
      for (const [key, weight] of calls) {
        hitters.add(key, 'rule', weight)
        truth.set(key, (truth.get(key) ?? 0) + weight)
        total += weight
      }
      const kept = [...hitters.values()]
      expect(kept.length).toBeLessThanOrEqual(capacity)
      for (const { key, count, missed } of kept) {
        expect(count).toBeLessThanOrEqual(truth.get(key))
        expect(count + missed).toBeGreaterThanOrEqual(truth.get(key))
      }
      const heavy = [...truth].filter(([, count]) => count > (2 * total) / capacity).map(([key]) => key)
      expect(kept.map(({ key }) => key)).toEqual(expect.arrayContaining(heavy))
    }),
    { seed: 16, numRuns: 100 },
  )
})

test('a minute so busy that it is sampled still gives a steady caller its share', () => {
  const clients = new TopClients()
  clients.startMinute(0)
  // Every fourth call: a sampler with a fixed gap would see all of them, or none.
  for (let call = 0; call < 400_000; call++) clients.add(call % 4 === 0 ? 'steady' : `other-${call}`, 'rule')
  const [{ key, count }] = clients.ranked()
  expect(key).toBe('steady')
  // The standard deviation is about 800.
  expect(Math.abs(count - 100_000)).toBeLessThan(8000)
})

test('counts add up over the hour, and are then forgotten', () => {
  const clients = new TopClients()
  for (const minute of [0, 7, 59]) {
    clients.startMinute(minute)
    clients.add('acme', `rule-${minute}`)
  }
  expect(clients.ranked()).toEqual([{ key: 'acme', rule: 'rule-59', count: 3 }])
  clients.startMinute(60)
  expect(clients.ranked()).toMatchObject([{ count: 2 }])
  clients.startMinute(500)
  expect(clients.ranked()).toEqual([])
})
