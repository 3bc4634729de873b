// The rate of decisions in a limiter with 10,000 overrides, or in the same limiter without the option.
import { createLimiter } from 'weirkit'
import { rateLimit } from 'weirkit/fetch'
import { childInput, report } from '../harness.js'
import { address, addresses, drive } from './limiters.js'

const COUNT = 10_000
const WARM_UP_MS = 400
const MEASURE_MS = 1000
const LIMIT = 1_000_000

const { verb, overrides, overridden = false } = childInput()
const keys = addresses(COUNT)
const options = { limit: LIMIT, overrides }
// Overrides are for the clients that call, or else for as many others that look like them.
const targetAt = (i) => address(overridden ? i : COUNT + i)

async function inCore() {
  const limiter = createLimiter(options)
  for (let i = 0; overrides && i < COUNT; i++)
    await limiter.overrides.set({ id: targetAt(i), limit: 2 * LIMIT })
  const limit = overrides && overridden ? 2 * LIMIT : LIMIT
  const decide = verb === 'consume' ? (key) => limiter.consume(key) : (key) => limiter.consumeSync(key)
  const passed = (decision) => decision.allowed && decision.limit === limit
  return { awaited: verb === 'consume', decide, passed }
}

async function inAdapter() {
  const limiter = rateLimit({ ...options, key: { header: 'x-api-key' }, trustProxy: 1 })
  for (let i = 0; overrides && i < COUNT; i++) {
    const target = i % 2 === 0 ? { id: targetAt(i) } : { ip: `${address(COUNT + 16 * i + 16)}/28` }
    await limiter.overrides.set({ ...target, limit: 2 * LIMIT })
  }
  const requestOf = (key) =>
    new Request('http://api.test/', { headers: { 'x-api-key': key, 'x-forwarded-for': key } })
  const passed = ({ decision }) => decision.allowed && decision.limit === LIMIT
  return { awaited: true, decide: (key) => limiter.check(requestOf(key)), passed }
}

const limiter = await (verb === 'check' ? inAdapter() : inCore())
const callsPerClockRead = verb === 'check' ? 1000 : 10_000
const keyAt = (i) => keys[(i * 7919) % COUNT]
let made = 0

async function millionsPerSecond(durationMs) {
  const [startedAt, madeBefore] = [performance.now(), made]
  do {
    const admitted = await drive(limiter, keyAt, made, callsPerClockRead)
    if (admitted !== callsPerClockRead) throw new Error('A call was refused, or had the wrong limit')
    made += callsPerClockRead
  } while (performance.now() - startedAt < durationMs)
  return (made - madeBefore) / (performance.now() - startedAt) / 1000
}

await millionsPerSecond(WARM_UP_MS)
report({ rate: await millionsPerSecond(MEASURE_MS) })
