// One subject's decisions per second, one call after another.
import { childInput, median, report } from '../harness.js'
import { address, addresses, buildLimiter, drive } from './limiters.js'

const { subject, keys: count, strings = 'reused', refused = false, ...settings } = childInput()
const limiter = await buildLimiter(subject, settings)
const keys = addresses(count)

// A prime step, so that keys are not visited in the order they were stored in.
const reused = (i) => keys[(i * 7919) % count]
const keyAt = { reused, fresh: (i) => `ip:${reused(i)}`, unseen: (i) => address(count + i) }[strings]

await drive(limiter, (i) => keys[i], 0, count)
const SLICE = 200_000
const WARM_UP = 4
const rates = []
for (let slice = 0; slice < WARM_UP + 7; slice++) {
  const start = performance.now()
  const admitted = await drive(limiter, keyAt, slice * SLICE, SLICE)
  rates.push(SLICE / (performance.now() - start) / 1000)
  if (admitted !== (refused ? 0 : SLICE)) throw new Error(`${subject} admitted ${admitted} of ${SLICE}`)
}
report({ rate: median(rates.slice(WARM_UP)) })
