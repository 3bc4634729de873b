import type { Decision } from '@weirkit/core'
import {
  asError,
  type Controls,
  type Cost,
  expressPlatform,
  Gate,
  type HttpOptions,
  type Repricer,
  type Verdict,
} from '@weirkit/http'
import type { NextFunction, Request, RequestHandler, Response } from 'express'

export type { RateLimitError } from '@weirkit/http'

declare global {
  namespace Express {
    interface Request {
      /** The decision of the last limiter that saw this request. */
      rateLimit: Decision
    }
  }
}

type Handler = [request: Request, response: Response, next: NextFunction]

export type RateLimitOptions = HttpOptions<Request, Response, Handler>

/** Middleware that leaves the types of a route's parameters to Express. */
type Middleware = <Parameters>(...handler: globalThis.Parameters<RequestHandler<Parameters>>) => void

export interface RateLimitMiddleware extends Middleware, Controls<Request> {
  /** Middleware that makes a request's total cost `cost`, whether or not the limiter has seen it yet. */
  cost(cost: Cost<Request>): Middleware
}

function follow(
  verdict: Verdict<Handler>,
  request: Request,
  response: Response,
  next: NextFunction,
): unknown {
  if (verdict === undefined) return next()
  if (verdict.kind === 'none') return
  if (verdict.kind === 'error') return next(verdict.error)
  if (verdict.kind === 'body') return expressPlatform.send(response, verdict)

  const { statusCode } = response
  response.statusCode = verdict.status
  return verdict.respond(request, response, (error?: unknown) => {
    if (!error) response.statusCode = statusCode
    next(error)
  })
}

/**
 * Rate limiting middleware. With no options it allows each client 100 requests a minute.
 *
 * @example
 * const limiter = rateLimit({ limit: 60, routes: { 'GET /health': false } })
 * app.use(limiter)
 * app.get('/report', limiter.cost(20), handler)
 */
export function rateLimit(options: RateLimitOptions = {}): RateLimitMiddleware {
  const gate = Gate.build<Request, Response, Handler>(options, expressPlatform)

  async function followLater(verdict: Verdict<Handler> | Promise<Verdict<Handler>>, ...handler: Handler) {
    try {
      await follow(verdict instanceof Promise ? await verdict : verdict, ...handler)
    } catch (error) {
      const [, response, next] = handler
      // Express would keep the 429 that a `respond` function was given.
      if (!response.headersSent) response.statusCode = 500
      next(asError(error))
    }
  }

  function middleware(reprice?: Repricer<Request>): Middleware {
    return function rateLimit(request: Request, response: Response, next: NextFunction) {
      let verdict: ReturnType<typeof gate.pass>
      try {
        verdict = gate.pass(request, response, reprice)
      } catch (error) {
        return next(asError(error))
      }
      if (verdict === undefined) next()
      else followLater(verdict, request, response, next)
    } as Middleware
  }

  return Object.assign(middleware(), gate.controls(), {
    cost: (cost: unknown) => middleware(gate.repricer(cost)),
  })
}

export default rateLimit
