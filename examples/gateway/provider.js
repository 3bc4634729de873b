// The one budget that the gateway and the worker share, and an SDK client that stays within it.
import { Redis } from 'ioredis'
import OpenAI from 'openai'
import { createLimiter } from 'weirkit'
import { limitFetch } from 'weirkit/client'
import { redisStore } from 'weirkit/redis'

/**
 * Providers count a request's tokens when it arrives: about four characters each, and the most that it may reply.
 * @param {Request} request
 */
async function estimateTokens(request) {
  const body = /** @type {{ messages: unknown, max_completion_tokens: number }} */ (await request.json())
  return Math.ceil(JSON.stringify(body.messages).length / 4) + body.max_completion_tokens
}

/** @param {{ maxWait: import('weirkit').Duration }} options */
export function connectProvider({ maxWait }) {
  const client = new Redis(process.env.REDIS_URL || 'redis://127.0.0.1:6379').on('error', () => {})
  const limiter = createLimiter({
    name: 'provider',
    store: redisStore({ client, timeout: '5s' }),
    // Each is a little under the provider's own limit, because requests don't arrive as evenly as they leave.
    rules: [
      { name: 'requests', algorithm: 'token-bucket', limit: 18, window: '1s', burst: 5, cost: 1 },
      { name: 'tokens', algorithm: 'token-bucket', limit: 1800, window: '1s', burst: 1000 },
      { name: 'streams', algorithm: 'concurrency', limit: 3 },
    ],
  })
  const openai = new OpenAI({
    baseURL: process.env.PROVIDER_URL || 'http://127.0.0.1:3001/v1',
    apiKey: 'for the mock',
    // The SDK retries by itself, and each of its attempts waits its turn here.
    fetch: limitFetch(limiter, { subject: 'our-account', cost: estimateTokens, maxWait, retries: 0 }),
  })
  return {
    openai,
    async close() {
      await limiter.close()
      client.disconnect()
    },
  }
}
