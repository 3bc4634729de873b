import type { Decision } from '@weirkit/core'
import {
  asError,
  type Controls,
  type Cost,
  type Framework,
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

const express: Framework<Request, Response> = {
  proxyAdvice: "set Express's 'trust proxy' to the number of proxies in front of it",
  handlerFrame: /at Layer\.handle/,
  rawRequest: (request) => request,
  rawResponse: (response) => response,
  address: (request) => request.ip,
  trustsProxy: (request) => Boolean(request.app.get('trust proxy')),
  path({ baseUrl, path, originalUrl }) {
    // A mounted router sees both `/api` and `/api/` as `/`.
    return baseUrl !== '' && path === '/' && originalUrl[baseUrl.length] !== '/' ? baseUrl : baseUrl + path
  },
  setHeader: (response, name, value) => void response.setHeader(name, value),
  expose(request, decision) {
    request.rateLimit = decision
  },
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

  const { statusCode } = response
  response.statusCode = verdict.status
  if (verdict.kind === 'body') {
    response.setHeader('Content-Type', verdict.contentType)
    response.setHeader('Content-Length', Buffer.byteLength(verdict.body))
    return void response.end(verdict.body)
  }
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
  const gate = Gate.build<Request, Response, Handler>(options, express)

  async function followLater(verdict: Verdict<Handler> | Promise<Verdict<Handler>>, ...handler: Handler) {
    try {
      await follow(verdict instanceof Promise ? await verdict : verdict, ...handler)
    } catch (error) {
      handler[2](asError(error))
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
