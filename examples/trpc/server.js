// Limits tRPC procedures one call at a time, so that a batch pays for each of its calls.
//
//   node examples/trpc/server.js
//   curl -i localhost:3000/report
import { initTRPC, TRPCError } from '@trpc/server'
import { createHTTPServer } from '@trpc/server/adapters/standalone'
import { createLimiter } from 'weirkit'

/** @typedef {{ client: string, response: import('node:http').ServerResponse }} Context */

const t = /** @type {ReturnType<typeof initTRPC.context<Context>>} */ (initTRPC.context()).create()

/** @param {{ clock?: () => number }} [options] */
export function buildServer({ clock } = {}) {
  const limiter = createLimiter({ algorithm: 'sliding-log', limit: 10, window: '1m', clock })

  /** @param {number} cost */
  const limited = (cost) =>
    t.procedure.use(async ({ ctx, next }) => {
      const { allowed, retryAfterMs } = await limiter.consume(ctx.client, cost)
      if (allowed) return next()
      const seconds = Math.ceil(retryAfterMs / 1000)
      // A streamed batch has sent its headers already.
      if (!ctx.response.headersSent) ctx.response.setHeader('Retry-After', seconds)
      throw new TRPCError({ code: 'TOO_MANY_REQUESTS', message: `Try again in ${seconds}s.` })
    })

  return createHTTPServer({
    router: t.router({
      hello: limited(1).query(() => 'Hello'),
      report: limited(4).query(() => 'This cost four calls.'),
    }),
    createContext: ({ req, res }) => ({ client: req.socket.remoteAddress ?? 'unknown', response: res }),
  })
}

if (process.argv[1] === import.meta.filename) {
  const port = Number(process.env.PORT ?? 3000)
  buildServer().listen(port, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${port}`))
}
