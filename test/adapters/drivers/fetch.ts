import { setMaxListeners } from 'node:events'
import { createServer } from 'node:http'
import { createServer as createHttp2Server } from 'node:http2'
import { getRequestListener } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { rateLimit } from 'weirkit/fetch'
import { errorResponse, nodeFields, runHandler } from './web-handler.ts'

/** A plain `Request`, whose signal aborts when its connection closes, even if it was pipelined. */
function plainRequest({ url, method, headers, body, signal }, { socket }) {
  const closed = new AbortController()
  const abort = () => closed.abort()
  setMaxListeners(0, socket)
  socket.once('close', abort)
  signal.addEventListener('abort', abort)
  return new Request(url, { method, headers, body, signal: closed.signal, duplex: 'half' })
}

// The handler gets what Deno would give it, and nothing of Node's. So the adapter has only the signal and the
// streams to go by, while Hono's driver covers what it does on Hono's Node server.
export const fetchDriver = {
  lacks: ['proxy setting', 'parsed bodies'],
  respond: (body) => Response.json(body, { status: body.blocked ? 403 : 429 }),

  build(options, { routes, trustProxy, second, answerEarly, parseBody, http2 }) {
    const proxies = { trustProxy: trustProxy ? 1 : 0 }
    const limiter = rateLimit({ ...proxies, ...options })
    const table = routes.map(({ method, path, cost, handler }) => {
      const run = (request, { node }) =>
        runHandler(handler, {
          input: request,
          request,
          decision: limiter.decisionOf(request),
          ...node,
        }).catch(errorResponse)
      const pattern = new RegExp(`^${method} ${path.replace(/:\w+/g, '[^/]+')}$`)
      return { pattern, run: cost === undefined ? run : limiter.wrap(run, cost) }
    })
    function router(request, info) {
      const line = `${request.method.replace('HEAD', 'GET')} ${new URL(request.url).pathname}`
      const route = table.find(({ pattern }) => pattern.test(line))
      return route ? route.run(request, info) : new Response('Not found', { status: 404 })
    }
    const app = limiter.wrap(second ? rateLimit({ ...proxies, ...second }).wrap(router) : router)

    const listener = getRequestListener(async (served, node) => {
      const request = plainRequest(served, node.incoming)
      const { headers, ...fields } = nodeFields(node.incoming)
      Object.assign(Object.assign(request, fields).headers, headers)
      if (answerEarly) node.outgoing.writeHead(200).end('early')
      if (parseBody) await request.clone().json()
      const info = { remoteAddr: { hostname: fields.ip }, node }
      const response = await app(request, info).catch((error) => errorResponse(error, error.headers))
      return answerEarly ? RESPONSE_ALREADY_SENT : response
    })
    return { server: (http2 ? createHttp2Server : createServer)(listener), limiter }
  },
}
