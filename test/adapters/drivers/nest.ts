import 'reflect-metadata'
import { Catch, Controller, Module, Req, RequestMapping, RequestMethod, Res } from '@nestjs/common'
import { NestFactory } from '@nestjs/core'
import { ExpressAdapter } from '@nestjs/platform-express'
import { FastifyAdapter } from '@nestjs/platform-fastify'
import supertest from 'supertest'
import { onTestFinished } from 'vitest'
import { RateLimit, RateLimiter, RateLimitModule } from 'weirkit/nest'
import { START } from '../../stores/rig.ts'

export const PLATFORMS = ['express', 'fastify']

/** Applies decorators as `@` would. `methods` maps a method's name to its decorators. */
export function decorate(target, decorators, methods = {}) {
  for (const [name, own] of Object.entries(methods)) {
    const descriptor = Object.getOwnPropertyDescriptor(target.prototype, name)
    Object.defineProperty(target.prototype, name, Reflect.decorate(own, target.prototype, name, descriptor))
  }
  return Reflect.decorate(decorators, target)
}

/** A method decorator that decorates the method's parameters. */
export const parameters =
  (...decorators) =>
  (target, name) => {
    for (const [index, decorator] of decorators.entries()) decorator(target, name, index)
  }

export const moduleOf = (metadata) => decorate(class {}, [Module(metadata)])

/** `RateLimitModule` on a clock that stands still. */
export const limits = (options) => RateLimitModule.forRoot({ clock: () => START, ...options })

export async function createApp(platform, metadata, { trustProxy = false, http2, logger = false } = {}) {
  const adapter = platform === 'express' ? new ExpressAdapter() : new FastifyAdapter({ trustProxy, http2 })
  if (platform === 'express') adapter.set('trust proxy', trustProxy)
  return NestFactory.create(moduleOf(metadata), adapter, { logger, abortOnError: false })
}

/** Serves an app on loopback until the test ends, and gives a client of it. */
export async function listen(app) {
  onTestFinished(() => app.close())
  await app.listen(0, '127.0.0.1')
  return supertest(await app.getUrl())
}

// Like most apps' filters, it answers without asking whether anybody already has.
const CatchAll = decorate(
  class {
    catch(error, host) {
      const response = host.switchToHttp().getResponse()
      response.status(error.status ?? 500).send({ handled: error.message, rule: error.decision?.rule })
    }
  },
  [Catch()],
)

function controllerOf({ method, path, cost, handler }) {
  class Route {
    async handle(request, response) {
      const [req, res] = [request.raw ?? request, response.raw ?? response]
      const answer = await handler({ request, decision: request.rateLimit, req, res })
      if (!answer) response.hijack?.()
      else if (!res.headersSent) response.status(answer.status).send(answer.body)
    }
  }
  const priced = cost === undefined ? [] : [RateLimit({ cost })]
  return decorate(Route, [Controller()], {
    handle: [RequestMapping({ path, method: RequestMethod[method] }), ...priced, parameters(Req(), Res())],
  })
}

export const nestDriver = (platform) => ({
  lacks: platform === 'express' ? ['http2', '404'] : ['404'],
  respond: (body) => body,

  async build(options, { routes, trustProxy, second, answerEarly, http2 }) {
    const imports = [options, ...(second ? [second] : [])].map((each) => RateLimitModule.forRoot(each))
    const app = await createApp(
      platform,
      { imports, controllers: routes.map(controllerOf) },
      { trustProxy, http2 },
    )
    const server = app.useGlobalFilters(new CatchAll()).getHttpAdapter().getInstance()
    if (platform === 'fastify') server.addContentTypeParser('*', (_request, _payload, done) => done(null))
    if (answerEarly) {
      app.use((_request, response, next) => {
        response.end('early')
        next()
      })
    }
    await app.init()
    await server.ready?.()
    return { server: app.getHttpServer(), limiter: app.get(RateLimiter), close: () => app.close() }
  },
})
