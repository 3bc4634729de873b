// One tiny app in each framework: setting three headers, or limited and setting the same three.
import { createServer } from 'node:http'

const LIMIT = 1e9

export const PEER_OF = { express: 'express-rate-limit', fastify: '@fastify/rate-limit', koa: 'koa-ratelimit' }

const NAMES = ['X-RateLimit-Limit', 'X-RateLimit-Remaining', 'X-RateLimit-Reset']
// Fastify is quicker with names that it needn't lower.
const LOWER_CASE_NAMES = NAMES.map((name) => name.toLowerCase())

let remaining = LIMIT
function setHeaders(set, names = NAMES) {
  set(names[0], String(LIMIT))
  set(names[1], String(--remaining))
  set(names[2], String(Math.ceil(Date.now() / 60_000) * 60))
}

function ourOptions(patterns, ranges = 0) {
  // The client shares its first 23 bits with the first range, so its look-up goes deep in a list of any length.
  const deny = Array.from(
    { length: ranges },
    (_, i) => `198.${(51 + (i >> 7)) & 255}.${(101 + 2 * i) & 255}.0/24`,
  )
  const routes = Array.from({ length: patterns }, (_, i) => [
    i ? `GET /api/things${i}/:id` : 'GET /api/items/:id',
    2,
  ])
  return { limit: LIMIT, headers: ['legacy'], deny, routes: Object.fromEntries(routes) }
}

export const apps = {
  async express({ subject, patterns = 0, proxied = false }) {
    const app = (await import('express')).default().set('trust proxy', proxied ? 1 : false)
    if (subject === 'headers') {
      app.use((_request, response, next) => {
        setHeaders((name, value) => response.setHeader(name, value))
        next()
      })
    } else if (subject === 'peer') {
      const { rateLimit } = await import('express-rate-limit')
      app.use(rateLimit({ limit: LIMIT, legacyHeaders: true, standardHeaders: false, validate: false }))
    } else if (subject === 'weirkit')
      app.use((await import('weirkit/express')).rateLimit(ourOptions(patterns)))
    return createServer(app.get('/api/items/:id', (_request, response) => response.send('ok')))
  },

  async fastify({ subject, patterns = 0, ranges, proxied = false }) {
    const app = (await import('fastify')).default({ trustProxy: proxied && ((_address, hop) => hop === 0) })
    if (subject === 'headers') {
      app.addHook('onRequest', (_request, reply, done) => {
        setHeaders((name, value) => reply.header(name, value), LOWER_CASE_NAMES)
        done()
      })
    } else if (subject === 'peer')
      await app.register(import('@fastify/rate-limit'), { max: LIMIT, cache: 100_000 })
    else if (subject === 'weirkit')
      await app.register(import('weirkit/fastify'), ourOptions(patterns, ranges))
    app.get('/api/items/:id', (_request, reply) => void reply.send('ok'))
    return (await app.ready()).server
  },

  async koa({ subject, patterns = 0, proxied = false }) {
    const app = new (await import('koa')).default({ proxy: Boolean(proxied), maxIpsCount: 1 })
    if (subject === 'headers') {
      app.use((ctx, next) => {
        setHeaders((name, value) => ctx.res.setHeader(name, value))
        return next()
      })
    } else if (subject === 'peer') {
      app.use(
        (await import('koa-ratelimit')).default({
          driver: 'memory',
          db: new Map(),
          max: LIMIT,
          duration: 60_000,
        }),
      )
    } else if (subject === 'weirkit') app.use((await import('weirkit/koa')).rateLimit(ourOptions(patterns)))
    app.use((ctx) => {
      ctx.body = 'ok'
    })
    return createServer(app.callback())
  },

  // These send the two headers of draft 7, the one dialect in which both limiters send the same fields.
  async hono({ subject }) {
    const app = new (await import('hono')).Hono()
    if (subject === 'headers') {
      app.use((c, next) => {
        c.header('RateLimit', `limit=${LIMIT}, remaining=${--remaining}, reset=60`)
        c.header('RateLimit-Policy', `${LIMIT};w=60`)
        return next()
      })
    } else if (subject === 'peer') {
      const { rateLimiter } = await import('hono-rate-limiter')
      const keyGenerator = (c) => c.env.incoming.socket.remoteAddress
      app.use(rateLimiter({ limit: LIMIT, standardHeaders: 'draft-7', keyGenerator }))
    } else if (subject === 'weirkit')
      app.use((await import('weirkit/hono')).rateLimit({ limit: LIMIT, key: 'ip', headers: ['draft-7'] }))
    app.get('/api/items/:id', (c) => c.json({ id: 7 }))
    return createServer((await import('@hono/node-server')).getRequestListener(app.fetch))
  },
}
