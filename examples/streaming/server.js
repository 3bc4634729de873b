// Meters a streaming endpoint by requests, tokens and open streams, in one decision.
//
//   node examples/streaming/server.js
//   curl -N localhost:3000/complete -H 'content-type: application/json' -d '{"prompt":"one two three"}'
//   curl localhost:3000/usage
import { Readable } from 'node:stream'
import Fastify from 'fastify'
import { rateLimit } from 'weirkit/fastify'
import { countTokens, echo } from './model.js'

const TYPICAL_REPLY_TOKENS = 100

const schema = {
  body: { type: 'object', required: ['prompt'], properties: { prompt: { type: 'string' } } },
}

/** @param {import('fastify').FastifyRequest} request */
const promptOf = (request) => /** @type {{ prompt: string }} */ (request.body).prompt

/** @param {import('fastify').FastifyRequest} request */
const estimate = (request) =>
  request.routeOptions.url === '/complete' ? countTokens(promptOf(request)) + TYPICAL_REPLY_TOKENS : 0

/** @param {{ clock?: () => number, model?: typeof echo, http2?: boolean }} [options] */
export async function buildServer({ clock, model = echo, http2 = false } = {}) {
  const app = Fastify(/** @type {import('fastify').FastifyServerOptions} */ ({ http2 }))
  await app.register(rateLimit, {
    // After the body is parsed and validated, so that the estimate can read it.
    hook: 'preHandler',
    // Yours would be a function that returns the authenticated user.
    key: { header: 'x-api-key', addressCeiling: false },
    rules: [
      { name: 'requests', limit: 60, window: '1m' },
      { name: 'tokens', algorithm: 'token-bucket', limit: 6000, window: '1m', cost: estimate },
      { name: 'streams', algorithm: 'concurrency', limit: 3 },
    ],
    clock,
  })

  /** @param {import('fastify').FastifyRequest} request */
  async function* complete(request) {
    const prompt = promptOf(request)
    let tokens = countTokens(prompt)
    try {
      for await (const text of model(prompt)) {
        tokens += countTokens(text)
        yield text
      }
    } finally {
      // However the stream ends, pay for what was made. The slot needs no code: it goes with the response.
      await request.rateLimit.settle({ tokens })
    }
  }

  app.post('/complete', { schema }, (request, reply) =>
    reply.type('text/plain; charset=utf-8').send(Readable.from(complete(request), { objectMode: false })),
  )
  // A cost of 0 takes nothing and always passes, even in debt.
  app.get('/usage', { config: { rateLimit: 0 } }, (request) =>
    Object.fromEntries(request.rateLimit.rules.map(({ name, remaining }) => [name, remaining])),
  )
  await app.ready()
  return app.server
}

if (process.argv[1] === import.meta.filename) {
  const server = await buildServer()
  server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
    console.log(`Listening on http://127.0.0.1:${port}`)
  })
}
