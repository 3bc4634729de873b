import { inspect, types } from 'node:util'
import type { Decision } from '@weirkit/core'
import {
  asError,
  type Controls,
  type Cost,
  type Framework,
  Gate,
  HEADER_NAMES,
  type HttpOptions,
  ON_REQUEST,
  type Repricer,
  type Verdict,
} from '@weirkit/http'
import type { Context, Middleware, Next, Response } from 'koa'

export type { RateLimitError } from '@weirkit/http'

declare module 'koa' {
  interface DefaultState {
    /** The decision of the last limiter that saw this request. */
    rateLimit: Decision
  }
}

type Handler = [ctx: Context, next: Next]

export type RateLimitOptions = HttpOptions<Context, Response, Handler>

export interface RateLimitMiddleware extends Middleware, Controls<Context> {
  /** Middleware that makes a request's total cost `cost`, whether or not the limiter has seen it yet. */
  cost(cost: Cost<Context>): Middleware
}

const koa: Framework<Context, Response> = {
  proxyAdvice: 'set `app.proxy = true`, and `app.maxIpsCount` to the number of proxies in front of it',
  handlerFrame: /at dispatch .*koa-compose/,
  passages: ON_REQUEST,
  rawRequest: (ctx) => ctx.req,
  rawResponse: (response) => response.res,
  address: (ctx) => ctx.ip,
  trustsProxy: (ctx) => ctx.app.proxy,
  path(ctx) {
    try {
      return ctx.path ?? ''
    } catch {
      // A malformed target reaches no route, but is still a request to count.
      return ''
    }
  },
  setHeader: (response, name, value) => void response.res.setHeader(name, value),
  expose(ctx, decision) {
    ctx.state.rateLimit = decision
    if (!Object.hasOwn(ctx, 'onerror')) ctx.onerror = keepHeaders
  },
}

/** Koa's error handler removes every header, then sets `error.headers`. This lends it ours. */
function keepHeaders(this: Context, thrown: Error | null | undefined): void {
  const { onerror } = this.app.context
  if (thrown === null || thrown === undefined) return

  const error =
    thrown instanceof Error || types.isNativeError(thrown)
      ? thrown
      : new Error(`non-error thrown: ${inspect(thrown)}`)
  const own = Reflect.getOwnPropertyDescriptor(error, 'headers')
  const ours = HEADER_NAMES.filter((name) => this.res.hasHeader(name)).map((name) => [
    name,
    this.res.getHeader(name),
  ])
  const value = { ...Object.fromEntries(ours), ...Reflect.get(error, 'headers') }
  Reflect.defineProperty(error, 'headers', { value, configurable: true })
  try {
    onerror.call(this, error)
  } finally {
    // The same error may be thrown again, at another client.
    if (own) Reflect.defineProperty(error, 'headers', own)
    else Reflect.deleteProperty(error, 'headers')
  }
}

function follow(verdict: Verdict<Handler>, ctx: Context, next: Next): unknown {
  if (verdict === undefined) return next()
  if (verdict.kind === 'error') throw verdict.error
  if (verdict.kind === 'none') {
    ctx.respond = false
    return
  }

  const { status } = ctx
  const wasSet = Reflect.get(ctx.response, '_explicitStatus')
  ctx.status = verdict.status
  if (verdict.kind === 'body') {
    ctx.set('Content-Type', verdict.contentType)
    ctx.body = verdict.body
    return
  }
  return verdict.respond(ctx, () => {
    // Koa has no public way to unset a status, so that a body makes it 200 again.
    ctx.status = status
    Reflect.set(ctx.response, '_explicitStatus', wasSet)
    return next()
  })
}

/**
 * Rate limiting middleware. With no options it allows each client 100 requests a minute.
 *
 * @example
 * const limiter = rateLimit({ limit: 60, routes: { 'GET /health': false } })
 * app.use(limiter)
 * router.get('/report', limiter.cost(20), handler)
 */
export function rateLimit(options: RateLimitOptions = {}): RateLimitMiddleware {
  const gate = Gate.build<Context, Response, Handler>(options, koa)

  async function followLater(pending: Promise<Verdict<Handler>>, ctx: Context, next: Next) {
    return follow(await pending.catch(fail), ctx, next)
  }

  function middleware(reprice?: Repricer<Context>): Middleware {
    return function rateLimit(ctx: Context, next: Next) {
      let verdict: ReturnType<typeof gate.pass>
      try {
        verdict = gate.pass(ctx, ctx.response, reprice)
      } catch (error) {
        return fail(error)
      }
      return verdict instanceof Promise ? followLater(verdict, ctx, next) : follow(verdict, ctx, next)
    }
  }

  return Object.assign(middleware(), gate.controls(), {
    cost: (cost: unknown) => middleware(gate.repricer(cost)),
  })
}

function fail(thrown: unknown): never {
  throw asError(thrown)
}

export default rateLimit
