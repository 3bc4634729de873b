import { createLimiter } from 'weirkit'
import { redisStore } from 'weirkit/redis'
import { START } from '../../stores/rig.ts'
import { EventLoop } from './event-loop.ts'
import { ModelServer, modelClient } from './model-redis.ts'

export const TIMEOUT_MS = 250
export const LEASE_MS = 3000
/** Calls and faults begin before this time. */
const BUSY_MS = 2500
/** By then every fault is over, every outage has ended, and every lease has been renewed or has lapsed. */
const END_MS = 11_000

/** A seeded source of random numbers (xorshift). */
function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1
  const next = () => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) / 2 ** 32
  }
  const between = (least, most) => least + Math.floor(next() * (most - least + 1))
  return {
    between,
    chance: (share) => next() < share,
    pick: (...values) => values[between(0, values.length - 1)],
    some: (most, make) => Array.from({ length: between(0, most) }, make),
  }
}

/**
 * Runs one history, in which up to three processes call one store, and returns all that happened.
 * `faults` says what may go wrong: `stalls` of the processes, `floods` of calls, `repeats` of requests,
 * `freezes` of the store, and `breakdowns`, which are errors, lost messages and delays near the timeout.
 */
export async function runHistory(seed, faults) {
  const random = randomFrom(seed)
  const { between, chance, pick, some } = random
  const loop = new EventLoop()
  const span = (longestMs) => {
    const from = between(0, BUSY_MS)
    return [from, from + between(20, longestMs)]
  }

  const skewMs = pick(0, 0, 40_000, -7_300)
  const servers = Array.from({ length: pick(1, 1, 3) }, () =>
    Object.assign(new ModelServer(loop, START + skewMs), {
      msPerKey: faults.floods ? pick(0.003, 0.3) : 0.003,
      freezes: faults.freezes ? some(3, () => span(pick(400, 400, 4000))).sort(([a], [b]) => a - b) : [],
      failures: faults.breakdowns ? some(2, () => span(600)) : [],
    }),
  )
  const longestDelayMs = pick(1, 5, 25, ...(faults.breakdowns ? [140] : []))
  const lossRate = faults.breakdowns ? pick(0, 0.1) : 0
  // The model sends a lost request again behind all later ones. Behind a slow server's backlog that is as good
  // as losing it, which only a breakdown may do.
  const keepsUp = servers.every((server) => server.msPerKey < 0.1)
  let repeatsLeft = faults.repeats && (keepsUp || faults.breakdowns) ? 2 : 0
  const network = {
    delayMs: () => between(Math.floor(longestDelayMs * 0.7), longestDelayMs),
    loses: () => loop.now < BUSY_MS && chance(lossRate),
    repeats: () => chance(0.05) && repeatsLeft-- > 0,
  }

  const history = {
    servers,
    longestDelayMs,
    replicas: between(1, 3),
    limit: between(3, 20),
    windowMs: pick(1000, 86_400_000),
    // A rule with a key for each call shows each call's charges. Without it, refusals can be repeated.
    tracesCalls: chance(0.5),
    holdsSlots: chance(0.4),
    processes: [],
    calls: [],
  }
  const { replicas, limit, windowMs } = history
  const rules = [
    { name: 'rate', algorithm: 'fixed-window', limit, window: windowMs, key: (call) => call.key },
  ]
  if (history.tracesCalls)
    rules.push({ name: 'trace', algorithm: 'fixed-window', window: '1d', key: (call) => call.id })
  if (history.holdsSlots)
    rules.push({ name: 'slots', algorithm: 'concurrency', lease: LEASE_MS, key: (call) => call.id })
  history.splitsCalls = servers.length > 1 && rules.length > 1

  async function makeCall(process) {
    const call = {
      id: `c${history.calls.length}`,
      key: pick('a', 'a', 'b'),
      process,
      madeAt: loop.now,
      answers: 0,
    }
    history.calls.push(call)
    const decision = await process.limiter.consume(call)
    Object.assign(call, {
      decision,
      answeredAt: loop.now,
      warningsBefore: process.warnings.length,
      asAnswered: JSON.stringify(decision),
    })
    if (!decision.allowed || chance(0.5)) return
    loop.at(loop.now + pick(0, 30, 700), process, () => {
      call.released = true
      call.refunded = chance(0.3)
      call.ending = call.refunded ? decision.settle(0) : decision.release()
      call.ending.then(() => Object.assign(call, { ending: undefined }))
    })
  }

  function startProcess() {
    const process = { warnings: [], stalledUntil: 0 }
    history.processes.push(process)
    loop.current = process
    process.limiter = createLimiter({
      rules,
      store: redisStore({
        client: modelClient(loop, process, servers, network),
        timeout: TIMEOUT_MS,
        replicas,
      }),
      whenDown: pick('local', 'local', 'local', 'deny'),
      onDecision: (_decision, call) => void call.answers++,
      onWarning: ({ code }) => process.warnings.push(code),
    })
    const stall = (durationMs) => {
      process.stalledUntil = loop.now + durationMs
    }
    for (let burst = between(3, 8); burst > 0; burst--) {
      const size = faults.floods && chance(0.004) ? 1200 : pick(1, 1, 2, 12)
      // A burst that stalls its own process holds its requests back, past their deadlines.
      const stallMs = faults.stalls && chance(0.2) ? between(50, 600) : 0
      loop.at(between(0, BUSY_MS), process, () => {
        for (let i = 0; i < size; i++) makeCall(process)
        if (stallMs > 0 && process.stallsLeft-- > 0) stall(stallMs)
      })
    }
    // At most two stalls, so that they never add up to a lease.
    process.stallsLeft = 1
    if (faults.stalls) loop.at(between(0, BUSY_MS), process, () => stall(between(20, 500)))
  }

  await loop.run(START, END_MS, () => {
    for (let i = 0; i < replicas; i++) startProcess()
    // The last event brings the clock to the end.
    loop.at(END_MS, undefined, () => {})
  })
  return history
}
