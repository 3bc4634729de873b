import Fastify from 'fastify'
import { rateLimit } from 'weirkit/fastify'

export const fastifyDriver = {
  lacks: [],
  respond: (body) => body,

  async build(options, { routes, trustProxy, second, answerEarly, parseBody, http2 }) {
    const app = Fastify({ trustProxy, http2 })
    app.addContentTypeParser('*', (_request, _payload, done) => done(null))
    app.setErrorHandler((error, _request, reply) => {
      reply.code(error.status ?? 500).send({ handled: error.message, rule: error.decision?.rule })
    })
    if (answerEarly) {
      app.addHook('onRequest', (_request, reply, done) => {
        reply.raw.end('early')
        done()
      })
    }
    await app.register(rateLimit, parseBody ? { ...options, hook: 'preHandler' } : options)
    if (second) await app.register(rateLimit, second)
    for (const { method, path, cost, handler } of routes) {
      const config = cost === undefined ? {} : { rateLimit: { cost } }
      app[method.toLowerCase()](path, { config }, async (request, reply) => {
        const answer = await handler({
          request,
          decision: request.rateLimit,
          req: request.raw,
          res: reply.raw,
        })
        return answer ? reply.code(answer.status).send(answer.body) : reply.hijack()
      })
    }
    await app.ready()
    return { server: app.server, limiter: app.rateLimit }
  },
}
