import type { HttpAdapterHost } from '@nestjs/core'
import type { Decision } from '@weirkit/core'
import { codedError, show } from '@weirkit/core/internal'
import { expressFramework } from '@weirkit/express/framework'
import { fastifyFramework } from '@weirkit/fastify/framework'
import { pathsBelow } from '@weirkit/http'
import {
  bodyLengthOf,
  type Framework,
  meterBody,
  type RawRequest,
  type RawResponse,
  type SendingFramework,
} from '@weirkit/http/node'

/** Where a Fastify request keeps its reply. An Express request has `res`. */
const REPLY = Symbol('weirkit.reply')

interface FastifyRequest {
  readonly raw: RawRequest
  [REPLY]: object | null
}

interface FastifyApp {
  hasRequestDecorator(property: symbol): boolean
  decorateRequest(property: symbol, value: null): unknown
  addHook(
    name: 'onRequest',
    hook: (request: FastifyRequest, reply: object, done: () => void) => void,
  ): unknown
}

/** Notes what a guard comes too late to see. */
function watchRequests(app: FastifyApp): void {
  if (app.hasRequestDecorator(REPLY)) return
  app.decorateRequest(REPLY, null)
  app.addHook('onRequest', (request, reply, done) => {
    // A GraphQL context has only the request.
    request[REPLY] = reply
    // Bodies are parsed before guards run, so an HTTP/2 body with no length would be free.
    if (bodyLengthOf(request.raw) === undefined) meterBody(request.raw)
    done()
  })
}

/** Express or Fastify, whichever the app runs on. A testing module builds its providers before it knows. */
export class NestPlatform implements Framework<object, object> {
  current: SendingFramework<object, object> = expressFramework
  readonly proxyAdvice: string =
    `on Express, ${expressFramework.proxyAdvice}; on Fastify, ${fastifyFramework.proxyAdvice}`

  private globalPrefix = ''

  adopt({ httpAdapter }: HttpAdapterHost, globalPrefix: string): void {
    this.globalPrefix = globalPrefix
    // A microservice or a standalone app has no HTTP server.
    const type = httpAdapter?.getType()
    if (type === undefined || type === 'express') return
    if (type !== 'fastify') {
      throw codedError(
        'WEIRKIT_UNSUPPORTED_PLATFORM',
        `RateLimitModule can't read the requests of the ${show(type)} platform. Use @nestjs/platform-express or @nestjs/platform-fastify.`,
      )
    }
    this.current = fastifyFramework
    watchRequests(httpAdapter.getInstance())
  }

  /** `undefined` if this is no HTTP request, as over a WebSocket. */
  responseTo(request: unknown): object | undefined {
    const carrier = request as { res?: object; [REPLY]?: object | null } | null | undefined
    return (this.current === expressFramework ? carrier?.res : carrier?.[REPLY]) ?? undefined
  }

  prepare(request: object): void {
    this.current.prepare?.(request)
  }

  rawRequest(request: object): RawRequest {
    return this.current.rawRequest(request)
  }

  rawResponse(response: object): RawResponse {
    return this.current.rawResponse(response)
  }

  address(request: object): string | undefined {
    return this.current.address(request)
  }

  appOf(request: object): object | undefined {
    return this.current.appOf(request)
  }

  trustsEveryProxy(app: object): boolean {
    return this.current.trustsEveryProxy(app)
  }

  path(request: object): string {
    return this.current.path(request)
  }

  otherPaths(request: object): string[] | undefined {
    return this.globalPrefix === '' ? undefined : pathsBelow(this.globalPrefix, this.path(request))
  }

  setHeader(response: object, name: string, value: string): void {
    this.current.setHeader(response, name, value)
  }

  expose(request: object, decision: Decision): void {
    this.current.expose(request, decision)
  }
}
