// Real threads seldom stop at the worst instruction. Here a call is stopped at each of its atomic
// operations in turn, for a while or for good, while a rival with its own view of the table goes on.

import { afterEach, describe, expect, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { threadStore } from 'weirkit/workers'
import { START } from '../../stores/rig.ts'

const OPERATIONS = ['load', 'store', 'add', 'exchange', 'compareExchange']
const real = Object.fromEntries(OPERATIONS.map((name) => [name, Atomics[name]]))
const restore = () => Object.assign(Atomics, real)
afterEach(restore)

class Terminated extends Error {}

/** Runs `call`, and `interruption` at the given stop: there is one before and after each operation. */
function interrupted(stop, call, interruption) {
  let stops = 0
  let reached = false
  function pass() {
    if (stops++ !== stop) return
    reached = true
    restore()
    interruption()
  }
  for (const name of OPERATIONS) {
    Atomics[name] = (...args) => {
      pass()
      const result = real[name](...args)
      pass()
      return result
    }
  }
  try {
    return { result: call(), reached }
  } catch (error) {
    if (error instanceof Terminated) return { reached }
    throw error
  } finally {
    restore()
  }
}

function terminate() {
  // So that nothing the store does on its way out can touch the table.
  for (const name of OPERATIONS) {
    Atomics[name] = () => {
      throw new Terminated()
    }
  }
  throw new Terminated()
}

/** Plays `scene` at stop 0, 1, 2 and so on, until the call ends before its stop. */
async function atEveryStop(scene) {
  let stop = 0
  while (await scene(stop)) stop++
  expect(stop).toBeGreaterThanOrEqual(4)
}

function setup(rules) {
  const time = { now: START }
  const { handle } = threadStore({ maxKeys: 1 })
  const join = (order = rules) =>
    createLimiter({
      name: 'shared',
      store: threadStore({ handle }),
      rules: order,
      clock: () => time.now,
      onWarning() {},
    })
  return { time, subject: join(), rival: join(rules.toReversed()), third: join() }
}

const left = (limiter, key) => limiter.consumeSync(key, 0).rules.map((rule) => rule.remaining)
const admitted = (limiter, key, calls) =>
  Array.from({ length: calls }).filter(() => limiter.consumeSync(key).allowed).length

const LIMIT = 10
const SHAPES = {
  'a lone bucket': [{ name: 'a', algorithm: 'token-bucket', limit: LIMIT }],
  'three rules': [
    { name: 'a', algorithm: 'token-bucket', limit: LIMIT },
    { name: 'b', limit: LIMIT },
    { name: 'c', algorithm: 'concurrency', limit: LIMIT },
  ],
}
const KEYS = {
  'a known key': { before: 1, crowd: 0 },
  'a new key': { before: 0, crowd: 0 },
  'a new key in a full table': { before: 0, crowd: 600 },
}

describe.each(Object.entries(SHAPES))('%s', (_shape, rules) => {
  describe.each(Object.entries(KEYS))('%s', (_key, { before, crowd }) => {
    function prepare() {
      const scene = setup(rules)
      for (let i = 0; i < crowd; i++) scene.rival.consumeSync(`crowd ${i}`, 0.5).release()
      admitted(scene.subject, 'k', before)
      return scene
    }

    test.each([1, 2, LIMIT])('a slow call loses no update while a rival makes %i', (calls) =>
      atEveryStop((stop) => {
        const { subject, rival } = prepare()
        let passed = before
        const { result, reached } = interrupted(
          stop,
          () => subject.consumeSync('k'),
          () => {
            passed += admitted(rival, 'k', calls)
          },
        )
        if (result.allowed) passed++
        if (!reached) return false
        expect(passed).toBe(Math.min(before + 1 + calls, LIMIT))
        expect(left(rival, 'k')).toEqual(rules.map(() => LIMIT - passed))
        return true
      }),
    )

    test('a terminated call is charged under all rules or none, and stalls nobody', () =>
      atEveryStop((stop) => {
        const { subject, rival } = prepare()
        const { reached } = interrupted(stop, () => subject.consumeSync('k'), terminate)
        const [first, ...others] = left(rival, 'k')
        expect([LIMIT - before, LIMIT - before - 1]).toContain(first)
        expect(others).toEqual(others.map(() => first))
        expect(admitted(rival, 'k', LIMIT + 1)).toBe(first)
        return reached
      }))
  })

  test('a slow call harms none of the keys that have had its rows and positions meanwhile', () =>
    atEveryStop((stop) => {
      const { time, subject, rival } = setup(rules)
      const others = Array.from({ length: 25 }, (_, index) => `other ${index}`)
      subject.consumeSync('k').release()
      const { reached } = interrupted(
        stop,
        () => subject.consumeSync('k'),
        () => {
          rival.reset('k')
          time.now += 600_000
          for (const key of others) admitted(rival, key, 3)
        },
      )
      if (reached) for (const key of others) expect(left(rival, key)).toEqual(rules.map(() => LIMIT - 3))
      return reached
    }))

  test('a peek sees all rules at one instant', () =>
    atEveryStop(async (stop) => {
      const { subject, rival } = setup(rules)
      admitted(subject, 'k', 1)
      const { result, reached } = interrupted(
        stop,
        () => subject.peek('k'),
        () => admitted(rival, 'k', 3),
      )
      const seen = (await result).rules.map((rule) => rule.remaining)
      expect([rules.map(() => 9), rules.map(() => 6)]).toContainEqual(seen)
      return reached
    }))
})

test("a thread that is slow to clear up after a dead one can't undo what came later", async () => {
  const rules = SHAPES['three rules'].slice(0, 2)
  await atEveryStop((death) => {
    let died = false
    // The stops that follow the wait for the dead thread, which is 1,000 looks long.
    for (const stop of [2, 2000, 2002, 2004, 2006, 2008, 2010]) {
      const { subject, rival, third } = setup(rules)
      admitted(subject, 'k', 1)
      died = interrupted(death, () => subject.consumeSync('k'), terminate).reached
      let expected = []
      const { reached } = interrupted(
        stop,
        () => rival.consumeSync('k', 0),
        () => {
          admitted(third, 'k', 3)
          expected = left(third, 'k')
        },
      )
      if (!reached) continue
      expect([
        [5, 5],
        [6, 6],
      ]).toContainEqual(expected)
      expect(left(third, 'k')).toEqual(expected)
    }
    return died
  })
})

test('a call that is slow across the edge of a window is not charged to a window that is full', () =>
  atEveryStop((stop) => {
    const { time, subject, rival } = setup([{ name: 'a', algorithm: 'fixed-window', limit: 2 }])
    admitted(subject, 'k', 2)
    const { result, reached } = interrupted(
      stop,
      () => subject.consumeSync('k'),
      () => {
        // The key expires, and is wiped.
        time.now += 60_000
        rival.consumeSync('k', 0)
      },
    )
    if (result.allowed) expect(result.resetAt).toBe(START + 120_000)
    else expect(result.resetAt).toBe(START + 60_000)
    return reached
  }))

test('a store whose spare rows have all been lost says so', () => {
  const { handle } = threadStore({ maxKeys: 1 })
  const limiter = createLimiter({ store: threadStore({ handle }), limit: 1e6, clock: () => START })
  limiter.consumeSync('k')
  const dieHoldingSpare = () => {
    Atomics.compareExchange = () => {
      throw new Terminated()
    }
    try {
      limiter.consumeSync('k')
    } catch (error) {
      if (!(error instanceof Terminated)) throw error
    } finally {
      restore()
    }
  }
  for (let i = 0; i < 65_535; i++) dieHoldingSpare()
  expect(limiter.consumeSync('k').remaining).toBe(1e6 - 2)
  dieHoldingSpare()
  expect(() => limiter.consumeSync('k')).toThrow(expect.objectContaining({ code: 'WEIRKIT_STORE_WORN_OUT' }))
})
