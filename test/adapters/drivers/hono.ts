import { createServer } from 'node:http'
import { createServer as createHttp2Server } from 'node:http2'
import { getRequestListener } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { Hono } from 'hono'
import { rateLimit } from 'weirkit/hono'
import { errorResponse, nodeFields, runHandler } from './web-handler.ts'

export const honoDriver = {
  lacks: ['proxy setting'],
  respond: (body, c) => c.json(body),

  build(options, { routes, trustProxy, second, answerEarly, parseBody, http2 }) {
    const app = new Hono().onError((error) => errorResponse(error))
    const proxies = { trustProxy: trustProxy ? 1 : 0 }
    const limiter = rateLimit({ ...proxies, ...options })
    app.use(async (c, next) => {
      Object.assign(c, nodeFields(c.env.incoming))
      c.req.socket = c.socket
      if (answerEarly) c.env.outgoing.writeHead(200).end('early')
      if (parseBody) await c.req.json()
      await next()
      if (!answerEarly) return
      c.res = undefined
      c.res = RESPONSE_ALREADY_SENT
    })
    app.use(limiter)
    if (second) app.use(rateLimit({ ...proxies, ...second }))
    for (const { method, path, cost, handler } of routes) {
      const costed = cost === undefined ? [] : [limiter.cost(cost)]
      app.on(method, path, ...costed, (c) =>
        runHandler(handler, { input: c, request: c.req.raw, decision: c.get('rateLimit'), ...c.env }),
      )
    }
    return { server: (http2 ? createHttp2Server : createServer)(getRequestListener(app.fetch)), limiter }
  },
}
