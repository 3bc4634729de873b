import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createLimiter, memoryStore } from '../index.js'

const id = fc.constantFrom('a', 'b', 'c', 'd')
const duration = fc.constantFrom(undefined, 300, 2500)
const limit = fc.constantFrom(0, 1, 5, 40, Infinity)
const step = fc.oneof(
  {
    weight: 12,
    arbitrary: fc.record({ call: id, cost: fc.nat(3), settle: fc.option(fc.nat(4)), on: fc.nat(1) }),
  },
  { weight: 3, arbitrary: fc.record({ passMs: fc.constantFrom(1, 299, 300, 1000, 2500) }) },
  fc.record({ set: fc.record({ id, limit, duration }) }),
  fc.record({ set: fc.record({ id, block: fc.constant(true), duration }) }),
  fc.record({ set: fc.record({ everyone: fc.constant(true), limit, duration }) }),
  fc.record({ remove: fc.oneof(fc.record({ id }), fc.constant({ everyone: true })) }),
  fc.record({ reset: id }),
)

/** Two limiters of one name take the steps, so they share rows. A reset moves another key to a new row. */
async function decisionsOf(steps, algorithm, limitOption) {
  let now = 1_700_000_000_000
  const shared = {
    name: 'api',
    store: memoryStore(),
    clock: () => now,
    overrides: true,
    algorithm,
    window: '1s',
  }
  const limiters = [8, 12].map((limit) => createLimiter({ ...shared, limit: limitOption(limit) }))
  const decisions = []
  for (const { call, cost, settle, on, passMs = 0, set, remove, reset } of steps) {
    now += passMs
    if (set) await limiters[0].overrides.set(set)
    if (remove) await limiters[1].overrides.delete(remove)
    if (reset) await limiters[0].reset(reset)
    if (call === undefined) continue
    const decision = limiters[on].consumeSync(call, cost)
    decisions.push(decision.toJSON())
    if (settle !== null) await decision.settle(settle)
  }
  await Promise.all(limiters.map((limiter) => limiter.close()))
  return decisions
}

// A limit that is a function never takes the short cut, and so looks its overrides up anew for each call.
test.each(['sliding-window', 'fixed-window', 'token-bucket'])(
  'limits kept with a row decide a %s as a fresh look-up does',
  (algorithm) =>
    fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 60, maxLength: 120 }), async (steps) => {
        const fresh = await decisionsOf(steps, algorithm, (limit) => () => limit)
        expect(await decisionsOf(steps, algorithm, (limit) => limit)).toEqual(fresh)
      }),
      { seed: 16, numRuns: import.meta.env.MODE === 'full' ? 100 : 10 },
    ),
)
