// One subject, which makes a burst of decisions, one after another, each time its parent asks.
import { childInput } from '../harness.js'
import { address, addresses, buildLimiter, drive } from './limiters.js'

const { subject, keys: count, strings = 'reused', refused = false, ...settings } = childInput()
const limiter = await buildLimiter(subject, settings)
const keys = addresses(count)

// A prime step, so that keys are not visited in the order they were stored in.
const reused = (i) => keys[(i * 7919) % count]
const keyAt = { reused, fresh: (i) => `ip:${reused(i)}`, unseen: (i) => address(count + i) }[strings]

await drive(limiter, (i) => keys[i], 0, count)
let made = 0
process.on('disconnect', () => process.exit())
process.on('message', async ({ calls }) => {
  const start = performance.now()
  const admitted = await drive(limiter, keyAt, made, calls)
  const millionsPerSecond = calls / (performance.now() - start) / 1000
  if (admitted !== (refused ? 0 : calls)) throw new Error(`${subject} admitted ${admitted} of ${calls}`)
  made += calls
  process.send(millionsPerSecond)
})
process.send('ready')
