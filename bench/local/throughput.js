// One subject's rate over one unbroken run of decisions, made one after another.
import { childInput, report } from '../harness.js'
import { address, addresses, buildLimiter, drive } from './limiters.js'

const WARM_UP_MS = 600
const MEASURE_MS = 1200
const CALLS_PER_CLOCK_READ = 10_000

const { subject, keys: count, strings = 'reused', refused = false, ...settings } = childInput()
const limiter = await buildLimiter(subject, settings)
const keys = addresses(count)

// A prime step, so that keys are not visited in the order they were stored in.
const visits = keys.map((_, i) => keys[(i * 7919) % count])
const reused = (i) => visits[i % count]
const keyAt = { reused, new: (i) => `ip:${reused(i)}`, unseen: (i) => address(count + i) }[strings]

let made = 0
async function millionsPerSecond(durationMs) {
  const [startedAt, madeBefore] = [performance.now(), made]
  do {
    const admitted = await drive(limiter, keyAt, made, CALLS_PER_CLOCK_READ)
    if (admitted !== (refused ? 0 : CALLS_PER_CLOCK_READ)) {
      throw new Error(`${subject} admitted ${admitted} of ${CALLS_PER_CLOCK_READ} calls`)
    }
    made += CALLS_PER_CLOCK_READ
  } while (performance.now() - startedAt < durationMs)
  return (made - madeBefore) / (performance.now() - startedAt) / 1000
}

await drive(limiter, strings === 'new' ? keyAt : (i) => keys[i], 0, count)
await millionsPerSecond(WARM_UP_MS)
report({ rate: await millionsPerSecond(MEASURE_MS) })
