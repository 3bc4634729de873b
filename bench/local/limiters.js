// Each in-memory subject as `{ decide(key), awaited }`. `decide` gives something that `passed` can read.
export const SYNC = 'weirkit consumeSync'
export const AWAITED = 'weirkit consume'
export const PEERS = ['express-rate-limit', 'rate-limiter-flexible']

export async function buildLimiter(
  subject,
  { limit = 100_000, windowMs = 60_000, options = {}, maxKeys, watched = false } = {},
) {
  if (subject === 'express-rate-limit') {
    const store = new (await import('express-rate-limit')).MemoryStore()
    store.init({ windowMs })
    return { awaited: true, decide: (key) => store.increment(key), passed: (hit) => hit.totalHits <= limit }
  }
  if (subject === 'rate-limiter-flexible') {
    const { RateLimiterMemory } = await import('rate-limiter-flexible')
    const limiter = new RateLimiterMemory({ points: limit, duration: windowMs / 1000, keyPrefix: '' })
    return { awaited: true, decide: (key) => limiter.consume(key), passed: () => true }
  }
  const { createLimiter, memoryStore } = await import('weirkit')
  const store = memoryStore({ maxKeys })
  const windowed = options.algorithm === 'calendar' ? {} : { window: windowMs }
  const limiter = createLimiter({ store, ...(options.rules ? {} : { limit, ...windowed }), ...options })
  if (watched)
    (await import('weirkit/dashboard')).createDashboard({ limiters: [limiter], authorize: () => false })
  const awaited = subject === AWAITED
  const decide = awaited ? (key) => limiter.consume(key) : (key) => limiter.consumeSync(key)
  return { awaited, decide, passed: (decision) => decision.allowed, store }
}

/** Decides `count` keys from `keyAt(from)` on, and gives how many passed. */
export function drive(limiter, keyAt, from, count) {
  return (limiter.awaited ? driveAwaited : driveSync)(limiter, keyAt, from, count)
}

function driveSync({ decide, passed }, keyAt, from, count) {
  let admitted = 0
  for (let i = from; i < from + count; i++) if (passed(decide(keyAt(i)))) admitted++
  return admitted
}

async function driveAwaited({ decide, passed }, keyAt, from, count) {
  let admitted = 0
  for (let i = from; i < from + count; i++) {
    try {
      if (passed(await decide(keyAt(i)))) admitted++
    } catch (refusal) {
      // rate-limiter-flexible refuses by rejecting.
      if (refusal instanceof Error) throw refusal
    }
  }
  return admitted
}

/** The nth IPv4 address, as a new flat string, like one read from a socket. */
export function address(n) {
  return [10 + (n >>> 24), (n >>> 16) & 255, (n >>> 8) & 255, n & 255].join('.')
}

/** `count` addresses in a fixed shuffled order. */
export function addresses(count) {
  const keys = Array.from({ length: count }, (_, n) => address(n))
  for (let i = count - 1, seed = 1; i > 0; i--) {
    seed = (seed * 48_271) % 2_147_483_647
    const j = seed % (i + 1)
    ;[keys[i], keys[j]] = [keys[j], keys[i]]
  }
  return keys
}
