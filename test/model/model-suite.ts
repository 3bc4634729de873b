import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { FULL } from '../matrix.ts'
import { ALGORITHMS } from '../stores/rig.ts'
import { histories } from './histories.ts'
import { Model } from './model.ts'

const SEED = Number(process.env.MODEL_SEED ?? 20_261_225)

/** Enough histories to meet every kind of answer. */
const QUICK_RUNS = 15

/** Plays one history on a limiter and on the model, and compares every answer. */
async function play({ store, clock, setTime, maxLogLimit = 1e5 }, history, seen, storesRefusals) {
  const rules = history.rules.map((rule, index) => ({ ...rule, name: `r${index}`, factor: 1 }))
  const model = new Model(rules, storesRefusals)
  const limiter = createLimiter({
    store,
    clock,
    onWarning() {},
    rules: rules.map(({ shared, factor, limit, burst, ...options }, index) => ({
      ...options,
      key: (call) => call[index].key,
      limit: (call) => call[index].limit,
      cost: (call) => call[index].cost,
      ...(burst === undefined ? {} : { burst: (call) => call[index].burst }),
    })),
  })

  const admitted = []
  let now = history.start
  let lastResetAt = now
  const pick = (list, index) => list[index % list.length]
  const keyOf = (rule, user) => (rule.shared ? 'everyone' : user)
  const spanOf = (rule) => rule.window ?? 86_400_000
  const scaled = (rule, units) =>
    Math.min(Math.round(units * rule.factor), rule.algorithm === 'sliding-log' ? maxLogLimit : 1e12)
  const unitsOf = (rule, cost) =>
    cost.units ?? Number((cost.share * scaled(rule, rule.burst ?? rule.limit)).toFixed(2))
  const callOf = (user, cost) =>
    rules.map((rule) => ({
      key: keyOf(rule, user),
      limit: scaled(rule, rule.limit),
      burst: rule.burst && scaled(rule, rule.burst),
      cost: unitsOf(rule, cost),
    }))

  async function moveTo(time) {
    now = Math.max(Math.min(Math.round(time), 1e14), 1e11)
    await setTime(now)
  }

  async function decide(call, peek) {
    const decision = await (peek ? limiter.peek(call) : limiter.consume(call))
    const { expected, receipt } = model.decide(call, now, peek)
    expect({ ...decision, rules: decision.rules }).toEqual(expected)
    seen.add(decision.reason ?? 'allowed')
    admitted.push({ decision, receipt })
    lastResetAt = decision.resetAt
    return decision
  }

  // Once the clock steps back, it would show whether a store had already swept an expired key.
  async function touchExpiredKeys() {
    if (!model.hasExpiredKeys(now)) return
    for (const user of ['a', 'b']) await decide(callOf(user, { units: 0 }), false)
  }

  async function checkRetryTime(call, { retryAfterMs, rules: reports }) {
    const guessed = reports.some((each, index) => !each.allowed && rules[index].algorithm === 'concurrency')
    if (guessed || retryAfterMs > 1e13) return
    await setTime(now + retryAfterMs - 1)
    expect((await limiter.peek(call)).allowed, '1 ms before retryAfterMs').toBe(false)
    await setTime(now + retryAfterMs)
    expect((await limiter.peek(call)).allowed, 'at retryAfterMs').toBe(true)
    await setTime(now)
    seen.add('retried')
  }

  await moveTo(now)
  for (const step of history.steps) {
    const rule = pick(rules, step.rule ?? 0)
    const past = admitted.at(-1 - ((step.call ?? 0) % Math.min(admitted.length, 6)))
    switch (step.type) {
      case 'consume':
      case 'peek': {
        const call = callOf(step.user, step.cost)
        const decision = await decide(call, step.type === 'peek')
        if (!decision.allowed && step.type === 'consume') await checkRetryTime(call, decision)
        break
      }
      case 'wait':
        await moveTo(now + (step.ms ?? step.share * spanOf(rule)))
        break
      case 'wait-for-reset':
        await moveTo(Math.max(now, lastResetAt + step.offset))
        break
      case 'step-back':
        await touchExpiredKeys()
        await moveTo(now - step.share * spanOf(rule) * 1.5)
        break
      case 'change-limit':
        rule.factor = step.factor
        break
      case 'refund':
        await past?.decision.settle(0)
        model.settle(past?.receipt ?? [], Object.fromEntries(rules.map(({ name }) => [name, 0])), now)
        break
      case 'settle':
        await past?.decision.settle({ [rule.name]: unitsOf(rule, step.cost) })
        model.settle(past?.receipt ?? [], { [rule.name]: unitsOf(rule, step.cost) }, now)
        break
      case 'release':
        await past?.decision.release()
        model.release(past?.receipt ?? [], now)
        break
      case 'reset':
        await limiter.reset(keyOf(rule, step.user), rule.name)
        model.reset(rule, keyOf(rule, step.user))
        break
      case 'ban': {
        const durationMs = Math.max(Math.round(step.share * spanOf(rule)), 1)
        await limiter.ban(keyOf(rule, step.user), durationMs, rule.name)
        model.ban(rule, keyOf(rule, step.user), durationMs, now)
        break
      }
    }
  }
  await limiter.close()
}

/**
 * Holds a store to the model. `open` is as for `storeSuite`, and may add the store's `maxLogLimit`.
 * `runs` is for the full set, and `storesRefusals` is the model's.
 * `MODEL_SEED` and `MODEL_RUNS` in the environment make it search further.
 */
export function modelSuite(title, open, { without = [], runs = 100, storesRefusals = true } = {}) {
  const algorithms = ALGORITHMS.filter((algorithm) => !without.includes(algorithm))
  const numRuns = Number(process.env.MODEL_RUNS ?? (FULL ? runs : QUICK_RUNS))

  async function agreesOn(arbitrary) {
    const seen = new Set()
    const property = fc.asyncProperty(arbitrary, async (history) =>
      play(await open(), history, seen, storesRefusals),
    )
    await fc.assert(property, { seed: SEED, numRuns, includeErrorInReport: true })
    return [...seen]
  }

  describe(`${title} agrees with the BigInt model`, { timeout: 600_000 }, () => {
    test.each(algorithms)('%s', async (algorithm) => {
      const seen = await agreesOn(histories([algorithm]))
      expect(seen).toEqual(expect.arrayContaining(['allowed', 'limit', 'too-costly', 'banned']))
      if (algorithm !== 'concurrency') expect(seen).toContain('retried')
    })

    test('several rules, with ladders and shadows', async () => {
      const seen = await agreesOn(histories(algorithms, { most: 3, extras: true }))
      expect(seen).toEqual(expect.arrayContaining(['allowed', 'limit', 'too-costly', 'banned', 'retried']))
    })
  })
}
