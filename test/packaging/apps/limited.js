// Serves an app from the installed package, and prints its port. The arguments are a framework and any options.
import { once } from 'node:events'
import { createServer } from 'node:http'
import express from 'express'
import Fastify from 'fastify'
import Koa from 'koa'
import { rateLimit as expressLimit } from 'weirkit/express'
import { rateLimit as fastifyLimit } from 'weirkit/fastify'
import { rateLimit as koaLimit } from 'weirkit/koa'

// The apps give no `clock`. With time standing still, no window turns during a test.
const now = Date.now()
Date.now = () => now

const APPS = {
  express(...options) {
    const limiter = expressLimit(...options)
    const answer = (_request, response) => response.send('ok')
    return createServer(express().use(limiter).get('/', answer).get('/report', limiter.cost(20), answer))
  },
  async fastify(...options) {
    const app = Fastify().register(fastifyLimit, ...options)
    app.get('/', () => 'ok').get('/report', { config: { rateLimit: { cost: 20 } } }, () => 'ok')
    return (await app.ready()).server
  },
  koa(...options) {
    const limiter = koaLimit(...options)
    const costly = limiter.cost(20)
    const app = new Koa()
      .use(limiter)
      .use((ctx, next) => (ctx.path === '/report' ? costly(ctx, next) : next()))
    return createServer(app.use((ctx) => Object.assign(ctx, { body: 'ok' })).callback())
  },
}

const [framework, ...options] = process.argv.slice(2)
const server = await APPS[framework](...options.map((json) => JSON.parse(json)))
await once(server.listen(0, '127.0.0.1'), 'listening')
console.log(server.address().port)
