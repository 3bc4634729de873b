import { Router } from 'express'
import { rateLimit } from 'weirkit/express'

export const ALGORITHMS = /** @type {const} */ ([
  'fixed-window',
  'sliding-window',
  'sliding-log',
  'token-bucket',
  'leaky-bucket',
])

// A leaky bucket holds up to `limit - 1` requests open, and a browser has six connections to an origin.
// With a higher limit, the page's requests to the other algorithms would queue behind the held ones.
export const QUOTA = { limit: 5, windowMs: 5000, bytesPerUnit: 100_000 }

/**
 * The example API, limited by one algorithm.
 *
 * @param {(typeof ALGORITHMS)[number]} algorithm
 * @param {() => number} clock
 */
export function buildApi(algorithm, clock) {
  let serial = 0
  let decidedAt = 0

  const limiter = rateLimit({
    algorithm,
    limit: QUOTA.limit,
    window: QUOTA.windowMs,
    // That header, else the address. Trust it only if a gateway of yours sets it and removes the client's own.
    // The page starts afresh by making up a new id. In production, keep the ceiling that stops just that.
    key: { header: 'x-user-id', addressCeiling: false },
    routes: { 'POST /api/:algorithm/upload': { cost: { bytes: QUOTA.bytesPerUnit } } },

    // The rest is for the page, which draws a request at the very millisecond the limiter decided it.
    clock() {
      decidedAt = clock()
      return decidedAt
    },
    onDecision({ delayMs }, request) {
      request.res?.setHeader('Demo-Decision', JSON.stringify({ serial: ++serial, decidedAt, delayMs }))
    },
  })

  return Router()
    .use(limiter)
    .get('/hello', (request, response) => {
      response.json({ message: 'Hello', remaining: request.rateLimit.remaining })
    })
    .post('/upload', (request, response) => {
      let receivedBytes = 0
      request.on('data', (chunk) => {
        receivedBytes += chunk.length
      })
      request.on('end', () => response.json({ receivedBytes, remaining: request.rateLimit.remaining }))
    })
}
