import type { ExecutionContext, OnApplicationShutdown, OnModuleInit } from '@nestjs/common'
import type { ApplicationConfig, HttpAdapterHost, ModulesContainer } from '@nestjs/core'
import { optionalBoolean, plainObject } from '@weirkit/core/internal/options'
import { ignore } from '@weirkit/core/internal/runtime'
import { asError, type Controls } from '@weirkit/http'
import { type Action, NodeLimiter } from '@weirkit/http/node'
import { declarationOn } from './decorator.js'
import { RateLimitException } from './exception.js'
import { fieldError, fieldOf } from './graphql.js'
import { HandlerPolicies } from './handler-policies.js'
import { NestPlatform } from './platform.js'

type Handler = [request: object, response: object]
type Pending = Action<Handler> | Promise<Action<Handler>>

/** One module's limiter. Nest builds a guard for each module that uses one, and all come here. */
export class RateLimitService implements OnModuleInit, OnApplicationShutdown {
  readonly isGlobal: boolean | undefined
  readonly controls: Controls<object>
  private readonly platform = new NestPlatform()
  private readonly limiter: NodeLimiter<object, object, Handler>
  private readonly policies: HandlerPolicies
  private readonly chargedFields = new WeakSet<ExecutionContext>()

  constructor(
    options: unknown,
    modules: ModulesContainer,
    private readonly host: HttpAdapterHost,
    private readonly config: ApplicationConfig,
  ) {
    const { global, ...own } = plainObject(options, 'options')
    this.isGlobal = optionalBoolean(global, 'global')
    this.limiter = new NodeLimiter(own, this.platform)
    this.controls = this.limiter.controls()
    this.policies = new HandlerPolicies(this.limiter.http.routes)
    try {
      this.policies.readAll(modules)
    } catch (error) {
      this.controls.close().catch(ignore)
      throw error
    }
  }

  onModuleInit(): void {
    this.platform.adopt(this.host, this.config.getGlobalPrefix())
  }

  onApplicationShutdown(): Promise<void> {
    return this.controls.close()
  }

  check(context: ExecutionContext): true | Promise<true> {
    try {
      const type = context.getType<string>()
      if (type === 'http') return this.checkRequest(context)
      return type === 'graphql' ? this.checkField(context) : true
    } catch (error) {
      throw asError(error)
    }
  }

  private checkRequest(context: ExecutionContext): true | Promise<true> {
    const [request, response] = context.getArgs<Handler>()
    // The guard may be bound twice, say globally and on a controller.
    if (this.limiter.contextOf(request) !== undefined) return true
    const action = this.decide(context, request, response)
    return action === undefined || this.answerRequest(action, request, response)
  }

  /** Each root field is a call of its own, or aliases would buy a thousand for the price of one. */
  private checkField(context: ExecutionContext): true | Promise<true> {
    const field = fieldOf(context)
    if (field === undefined || this.chargedFields.has(context)) return true
    if (!field.isRoot && declarationOn(context.getHandler()) === undefined) return true
    const response = this.platform.responseTo(field.request)
    if (response === undefined) {
      if (field.isSubscription) return true
      this.limiter.http.warnings.once(
        'WEIRKIT_NO_REQUEST',
        "A GraphQL query or mutation passed unlimited, because `req` in its context is not an HTTP request. If your `context` function sets `req`, leave it as the platform's request. Operations over a WebSocket need a limiter of their own: see createLimiter.",
      )
      return true
    }
    this.chargedFields.add(context)
    // Every field may wait for the end of this one response, which is no leak.
    this.platform.rawResponse(response).setMaxListeners(0)
    const action = this.decide(context, field.request as object, response)
    return action === undefined || this.answerField(action)
  }

  private decide(context: ExecutionContext, request: object, response: object): Pending {
    const declared = this.policies.find(context.getClass(), context.getHandler())
    return this.limiter.decide(this.limiter.open(request, declared), response)
  }

  private async answerRequest(pending: Pending, request: object, response: object): Promise<true> {
    try {
      const action = await pending
      if (action === undefined) return true
      if (action.kind === 'error') throw new RateLimitException(action.rejection, action.error.decision)
      if (action.kind === 'body') this.platform.current.send(response, action)
      if (action.kind === 'custom') {
        const { httpAdapter } = this.host
        httpAdapter.status(response, action.rejection.status)
        // Like a handler, the function may send the response itself or return its body.
        const body = await action.respond(request, response)
        if (body !== undefined && !httpAdapter.isHeadersSent(response)) httpAdapter.reply(response, body)
      }
    } catch (error) {
      throw asError(error)
    }
    // Returning false or throwing would have an exception filter answer a second time. So the request
    // stops here, as at middleware that doesn't call `next`, and the promise is collected with it.
    return new Promise(ignore)
  }

  private async answerField(pending: Pending): Promise<true> {
    const action = await Promise.resolve(pending).catch((error) => Promise.reject(asError(error)))
    if (action === undefined) return true
    throw fieldError(action)
  }
}
