import { createServer } from 'node:http'
import { rateLimit } from 'weirkit/express'

export const expressDriver = (express) => ({
  lacks: ['http2'],
  respond: (body, _request, response) => response.json(body),

  build(options, { routes, trustProxy, second, answerEarly, parseBody }) {
    const app = express().set('trust proxy', trustProxy)
    const limiter = rateLimit(options)
    if (answerEarly) {
      app.use((_request, response, next) => {
        response.end('early')
        next()
      })
    }
    if (parseBody) app.use(express.json())
    app.use(limiter)
    if (second) app.use(rateLimit(second))
    for (const { method, path, cost, handler } of routes) {
      const priced = cost === undefined ? [] : [limiter.cost(cost)]
      app[method.toLowerCase()](path, ...priced, (request, response, next) => {
        handler({ request, decision: request.rateLimit, req: request, res: response }).then((answer) => {
          if (answer && !response.headersSent) response.status(answer.status).json(answer.body)
        }, next)
      })
    }
    app.use((error, _request, response, _next) => {
      response.status(error.status ?? 500).json({ handled: error.message, rule: error.decision?.rule })
    })
    return { server: createServer(app), limiter }
  },
})
