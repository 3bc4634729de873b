// One app on each framework, made with the adapters of a given build. All trust X-Forwarded-For.
import 'reflect-metadata'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { All, Controller, Get } from '@nestjs/common'
import express from 'express'
import Fastify from 'fastify'
import Koa from 'koa'
import supertest from 'supertest'
import { onTestFinished } from 'vitest'
import { createApp, decorate, listen } from '../adapters/drivers/nest.ts'

async function serve(server, controls) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(async () => {
    server.close().closeAllConnections()
    await controls.close()
  })
  return { client: supertest(`http://127.0.0.1:${server.address().port}`), controls }
}

/** A Nest controller. `handlers` maps the name of a method, which is also its path, to its decorators. */
export function controller(name, path, decorators, handlers, Base = class {}) {
  const host = Object.defineProperty(class extends Base {}, 'name', { value: name })
  for (const method of Object.keys(handlers)) host.prototype[method] = () => 'ok'
  const routed = Object.entries(handlers).map(([method, own]) => [method, [Get(method), ...own]])
  return decorate(host, [Controller(path), ...decorators], Object.fromEntries(routed))
}

const Everything = decorate(
  class {
    handle() {}
  },
  [Controller()],
  { handle: [All('{*path}')] },
)

/** Each takes a build and the adapter's options, and gives `{ client, controls }` until the test ends. */
/** The first release's default key, which later ones need written out. */
export const RELEASED_KEY = { header: 'x-user-id' }

export const FRAMEWORKS = {
  async Express(build, options) {
    const limiter = (await build.load('weirkit/express')).rateLimit(options)
    const app = express().set('trust proxy', 1)
    return serve(createServer(app.use(limiter, (_request, response) => response.end())), limiter)
  },

  async Fastify(build, options, addRoutes = (app) => app.all('/*', async () => 'ok')) {
    const app = Fastify({ trustProxy: '127.0.0.1' })
    await app.register((await build.load('weirkit/fastify')).rateLimit, options)
    addRoutes(app)
    await app.ready()
    return serve(app.server, app.rateLimit)
  },

  async Koa(build, options) {
    const limiter = (await build.load('weirkit/koa')).rateLimit(options)
    const app = new Koa({ proxy: true, maxIpsCount: 1 }).use(limiter).use((ctx) => {
      ctx.body = 'ok'
    })
    return serve(createServer(app.callback()), limiter)
  },

  async Nest(build, options, controllers = [Everything]) {
    const { RateLimiter, RateLimitModule } = await build.load('weirkit/nest')
    const imports = [RateLimitModule.forRoot(options)]
    const app = await createApp('express', { imports, controllers }, { trustProxy: '127.0.0.1' })
    return { client: await listen(app), controls: app.get(RateLimiter) }
  },
}
