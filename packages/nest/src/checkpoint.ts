import type { ExecutionContext, OnApplicationShutdown, OnModuleInit } from '@nestjs/common'
import type { HttpAdapterHost, ModulesContainer } from '@nestjs/core'
import {
  type CodedError,
  ignore,
  invalidOption,
  isRecord,
  optionalBoolean,
  optionalFunction,
  Warnings,
} from '@weirkit/core/internal'
import { asError, type Controls, Gate, type Passage, type Verdict } from '@weirkit/http'
import { declarationOn } from './decorator.js'
import { RateLimitException } from './exception.js'
import { fieldError, fieldOf } from './graphql.js'
import { HandlerPlans } from './handler-plans.js'
import { NestPlatform } from './platform.js'

type Handler = [request: object, response: object]
type Pending = Verdict<Handler> | Promise<Verdict<Handler>>

/** One module's limiter. Nest builds a guard for each module that uses one, and all come here. */
export class Checkpoint implements OnModuleInit, OnApplicationShutdown {
  readonly isGlobal: boolean | undefined
  readonly controls: Controls<object>
  private readonly platform = new NestPlatform()
  private readonly gate: Gate<object, object, Handler>
  private readonly plans: HandlerPlans
  private readonly warnings: Warnings
  private readonly chargedFields = new WeakSet<ExecutionContext>()

  constructor(
    options: unknown,
    modules: ModulesContainer,
    private readonly host: HttpAdapterHost,
  ) {
    if (!isRecord(options)) throw invalidOption('options', options, 'an object')
    const { global, ...own } = options
    this.isGlobal = optionalBoolean(global, 'global')
    this.warnings = new Warnings(optionalFunction<(warning: CodedError) => void>(own.onWarning, 'onWarning'))
    this.gate = Gate.build(own, this.platform)
    this.controls = this.gate.controls()
    this.plans = new HandlerPlans(this.gate.rulebook)
    try {
      this.plans.readAll(modules)
    } catch (error) {
      this.controls.close().catch(ignore)
      throw error
    }
  }

  onModuleInit(): void {
    this.platform.adopt(this.host)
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
    if (this.gate.passageOf(request) !== undefined) return true
    const passage = this.enter(context, request, response)
    const verdict = this.gate.admit(passage)
    return verdict === undefined || this.answerRequest(verdict, passage)
  }

  /** Each root field is a call of its own, or aliases would buy a thousand for the price of one. */
  private checkField(context: ExecutionContext): true | Promise<true> {
    const field = fieldOf(context)
    if (field === undefined || this.chargedFields.has(context)) return true
    if (!field.isRoot && declarationOn(context.getHandler()) === undefined) return true
    const response = this.platform.responseTo(field.request)
    if (response === undefined) {
      if (field.isSubscription) return true
      this.warnings.once(
        'WEIRKIT_NO_REQUEST',
        "A GraphQL query or mutation passed unlimited, because `req` in its context is not an HTTP request. If your `context` function sets `req`, leave it as the platform's request. Operations over a WebSocket need a limiter of their own: see createLimiter.",
      )
      return true
    }
    this.chargedFields.add(context)
    // Every field may wait for the end of this one response, which is no leak.
    this.platform.rawResponse(response).setMaxListeners(0)
    const passage = this.enter(context, field.request as object, response)
    const verdict = this.gate.admit(passage)
    return verdict === undefined || this.answerField(verdict, passage)
  }

  private enter(context: ExecutionContext, request: object, response: object): Passage<object, object> {
    return this.gate.enter(request, response, this.plans.find(context.getClass(), context.getHandler()))
  }

  private async answerRequest(pending: Pending, { visit, response }: Passage<object, object>): Promise<true> {
    try {
      const verdict = await pending
      if (verdict === undefined) return true
      if (verdict.kind === 'error') throw new RateLimitException(verdict.grounds, verdict.error.decision)
      if (verdict.kind === 'body') this.platform.current.send(response, verdict)
      if (verdict.kind === 'custom') {
        const { httpAdapter } = this.host
        httpAdapter.status(response, verdict.status)
        // Like a handler, the function may send the response itself or return its body.
        const body = await verdict.respond(visit.request, response)
        if (body !== undefined && !httpAdapter.isHeadersSent(response)) httpAdapter.reply(response, body)
      }
    } catch (error) {
      throw asError(error)
    }
    // Returning false or throwing would have an exception filter answer a second time. So the request
    // stops here, as at middleware that doesn't call `next`, and the promise is collected with it.
    return new Promise(ignore)
  }

  private async answerField(pending: Pending, passage: Passage<object, object>): Promise<true> {
    const verdict = await Promise.resolve(pending).catch((error) => Promise.reject(asError(error)))
    if (verdict === undefined) return true
    throw fieldError(verdict, passage.ruling)
  }
}
