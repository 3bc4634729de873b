// Random rules, and random things that happen to them.
import fc from 'fast-check'

const DAY = 86_400_000
const ZONES = ['UTC', 'America/New_York', 'America/Santiago', 'Australia/Lord_Howe', 'Asia/Kathmandu']

/** From 0 to 1. Limits, costs and waits are drawn as shares, so that they matter at any scale. */
const share = fc.integer({ min: 0, max: 1_000_003 }).map((n) => n / 1_000_003)

const small = fc.integer({ min: 1, max: 12 })
const windowMs = fc.oneof(
  fc.constantFrom(1, 7, 1000, 60_000, 30 * DAY, 366 * DAY, 366 * DAY - 1),
  fc.integer({ min: 1, max: 366 * DAY }),
)

function limitFor(algorithm) {
  const most = algorithm === 'sliding-log' ? 100_000 : 1e12
  return fc.oneof(small, small, fc.constantFrom(most, most - 1), fc.integer({ min: 1, max: most }))
}

function ruleOf(algorithm, extras) {
  const counting = { algorithm: fc.constant(algorithm) }
  if (algorithm === 'calendar') {
    Object.assign(counting, {
      period: fc.constantFrom('day', 'week', 'month'),
      timeZone: fc.constantFrom(...ZONES),
    })
  } else if (algorithm !== 'concurrency') Object.assign(counting, { window: windowMs })
  const sometimes = (arbitrary) =>
    extras ? fc.option(arbitrary, { nil: undefined, freq: 2 }) : fc.constant(undefined)
  return fc.record(
    {
      ...counting,
      limit: limitFor(algorithm),
      burst: algorithm.endsWith('bucket')
        ? fc.option(limitFor(algorithm), { nil: undefined })
        : fc.constant(undefined),
      ban: sometimes(fc.array(fc.oneof(small, windowMs), { minLength: 1, maxLength: 3 })),
      shadow: sometimes(fc.boolean()),
      shared: fc.boolean(),
    },
    { noNullPrototype: true },
  )
}

const cost = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.constantFrom(1, 1, 1, 2, 0, 0.1, 0.001, 0.0004, 1.1, 2.675).map((units) => ({ units })),
  },
  { weight: 5, arbitrary: share.map((part) => ({ share: part * 0.7 })) },
  { weight: 1, arbitrary: fc.constantFrom({ share: 1 }, { share: 1.01 }, { share: 3 }, { units: 1e15 }) },
)

const user = fc.constantFrom('a', 'a', 'b')
const index = fc.nat(50)
const step = (weight, type, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), ...fields }),
})

const steps = fc.array(
  fc.oneof(
    step(14, 'consume', { user, cost }),
    step(2, 'peek', { user, cost }),
    step(3, 'wait', { ms: small }),
    step(4, 'wait', { rule: index, share }),
    step(1, 'wait', { rule: index, share: fc.constantFrom(1, 2) }),
    step(1, 'wait', { ms: fc.constant(DAY) }),
    step(2, 'wait-for-reset', { offset: fc.constantFrom(-1, 0, 0, 1) }),
    step(2, 'step-back', { rule: index, share }),
    step(2, 'change-limit', { rule: index, factor: fc.constantFrom(0, 0.1, 0.5, 1, 1, 2, 7) }),
    step(2, 'refund', { call: index }),
    step(3, 'settle', { call: index, rule: index, cost }),
    step(2, 'release', { call: index }),
    step(1, 'reset', { user, rule: index }),
    step(1, 'ban', { user, rule: index, share }),
  ),
  { minLength: 20, maxLength: 60 },
)

// Around changes of daylight saving, and anywhere.
const start = fc.oneof(
  fc.constantFrom(...['2026-03-07', '2026-04-04', '2026-09-05', '2026-10-03', '2026-10-31'].map(Date.parse)),
  fc.integer({ min: 1e12, max: 2e12 }),
)

/** A call may be under only one leaky bucket, so any further one becomes a token bucket. */
export function withOneQueue(rules) {
  const first = rules.findIndex((rule) => rule.algorithm === 'leaky-bucket')
  return rules.map((rule, index) =>
    index > first && rule.algorithm === 'leaky-bucket' ? { ...rule, algorithm: 'token-bucket' } : rule,
  )
}

/** One to `most` rules of the given algorithms. With `extras`, some have ladders or are shadows. */
export function histories(algorithms, { most = 1, extras = false } = {}) {
  const rule = fc.oneof(...algorithms.map((algorithm) => ruleOf(algorithm, extras)))
  return fc.record({
    rules: fc.array(rule, { minLength: 1, maxLength: most }).map(withOneQueue),
    start,
    steps,
  })
}
