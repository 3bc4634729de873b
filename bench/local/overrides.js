// The rate of decisions in a limiter with 10,000 overrides, and in the same limiter without the option.
// The two take turns in short runs, timed by the process's CPU time, so other load falls on both alike.
import { createLimiter } from 'weirkit'
import { rateLimit } from 'weirkit/fetch'
import { childInput, report } from '../harness.js'
import { address, addresses, drive } from './limiters.js'

const COUNT = 10_000
const WARM_UP_TURNS = 10
const TURNS = 20
const LIMIT = 1_000_000

const { verb, overridden = false } = childInput()
const keys = addresses(COUNT)
// Overrides are for the clients that call, or else for as many others that look like them.
const targetAt = (i) => address(overridden ? i : COUNT + i)

async function inCore(overrides) {
  const limiter = createLimiter({ limit: LIMIT, overrides })
  for (let i = 0; overrides && i < COUNT; i++)
    await limiter.overrides.set({ id: targetAt(i), limit: 2 * LIMIT })
  const limit = overrides && overridden ? 2 * LIMIT : LIMIT
  const decide = verb === 'consume' ? (key) => limiter.consume(key) : (key) => limiter.consumeSync(key)
  const passed = (decision) => decision.allowed && decision.limit === limit
  return { awaited: verb === 'consume', decide, passed }
}

async function inAdapter(overrides) {
  const limiter = rateLimit({ limit: LIMIT, overrides, key: { header: 'x-api-key' }, trustProxy: 1 })
  for (let i = 0; overrides && i < COUNT; i++) {
    const target = i % 2 === 0 ? { id: targetAt(i) } : { ip: `${address(COUNT + 16 * i + 16)}/28` }
    await limiter.overrides.set({ ...target, limit: 2 * LIMIT })
  }
  const requestOf = (key) =>
    new Request('http://api.test/', { headers: { 'x-api-key': key, 'x-forwarded-for': key } })
  const passed = ({ decision }) => decision.allowed && decision.limit === LIMIT
  return { awaited: true, decide: (key) => limiter.check(requestOf(key)), passed }
}

const build = verb === 'check' ? inAdapter : inCore
const limiters = [await build(false), await build(true)]
const callsPerTurn = verb === 'check' ? 500 : 30_000
const keyAt = (i) => keys[(i * 7919) % COUNT]

const microseconds = [0, 0]
for (let turn = 0; turn < WARM_UP_TURNS + TURNS; turn++) {
  for (const [index, limiter] of limiters.entries()) {
    const before = process.cpuUsage()
    const admitted = await drive(limiter, keyAt, turn * callsPerTurn, callsPerTurn)
    const { user, system } = process.cpuUsage(before)
    if (admitted !== callsPerTurn) throw new Error('A call was refused, or had the wrong limit')
    if (turn >= WARM_UP_TURNS) microseconds[index] += user + system
  }
}
report(microseconds.map((spent) => (TURNS * callsPerTurn) / spent))
