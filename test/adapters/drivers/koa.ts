import { createServer } from 'node:http'
import { createServer as createHttp2Server } from 'node:http2'
import { json } from 'node:stream/consumers'
import Router from '@koa/router'
import { rateLimit } from 'weirkit/koa'

export const koaDriver = (Koa) => ({
  lacks: [],
  respond(body, ctx) {
    ctx.body = body
  },

  build(options, { routes, trustProxy, second, answerEarly, parseBody, http2 }) {
    const app = new Koa({ proxy: Boolean(trustProxy), maxIpsCount: trustProxy === true ? 0 : 1 })
    app.silent = true
    const limiter = rateLimit(options)
    app.use(async (ctx, next) => {
      if (answerEarly) ctx.res.writeHead(200).end('early')
      if (parseBody) await json(ctx.req)
      try {
        await next()
      } catch (error) {
        // A handler's own error goes on to Koa's default handler, which clears the headers.
        if (error.fromHandler) throw error
        ctx.status = error.status ?? 500
        ctx.body = { handled: error.message, rule: error.decision?.rule }
      }
    })
    app.use(limiter)
    if (second) app.use(rateLimit(second))
    const router = new Router()
    for (const { method, path, cost, handler } of routes) {
      const priced = cost === undefined ? [] : [limiter.cost(cost)]
      router[method.toLowerCase()](path, ...priced, async (ctx) => {
        const answer = await handler({
          request: ctx,
          decision: ctx.state.rateLimit,
          req: ctx.req,
          res: ctx.res,
        })
        if (answer) Object.assign(ctx, answer)
        else ctx.respond = false
      })
    }
    app.use(router.routes())
    return { server: (http2 ? createHttp2Server : createServer)(app.callback()), limiter }
  },
})
