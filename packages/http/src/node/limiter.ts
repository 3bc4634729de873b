import { plainObject } from '@weirkit/core/internal/options'
import { isPromise, type MaybePromise } from '@weirkit/core/internal/runtime'
import { type Action, GONE } from '../action.js'
import { BuildSite } from '../build-site.js'
import { isOver, onResponseEnd } from '../connection/response-end.js'
import type { RequestContext } from '../context.js'
import { holdUnless } from '../delay.js'
import { HttpLimiter } from '../limiter.js'
import type { Controls } from '../options.js'
import { Responder } from '../response/responder.js'
import { CLIENT_LEFT, type Result } from '../response/result.js'
import type { PolicyOverride, RoutePolicy } from '../routes/route-policy.js'
import { bodyLengthOf, meterBody } from './body-size.js'
import { CONTEXT, type Framework, type HasContext, readerOf } from './framework.js'

/**
 * Carries out the results of an `HttpLimiter` on the requests and responses of `node:http` and `node:http2`.
 * The headers are already set when the adapter gets its `Action`.
 */
export class NodeLimiter<Request extends object, Response, Handler extends unknown[]> {
  readonly http: HttpLimiter<Request>
  private readonly responder: Responder<Handler>
  private readonly site: BuildSite

  constructor(
    options: unknown,
    private readonly framework: Framework<Request, Response>,
  ) {
    this.responder = new Responder(plainObject(options, 'options').respond)
    this.http = HttpLimiter.build(options, readerOf(framework))
    this.site = new BuildSite(this.http.warnings, framework.handlerFrame)
  }

  /** @param declaredBy gives the policy that a request's route declares for itself, if it does */
  controls(declaredBy?: (request: Request) => RoutePolicy<Request> | undefined): Controls<Request> {
    return this.http.controls(
      (request) => this.contextOf(request) ?? this.http.open(request, undefined, declaredBy?.(request)),
    )
  }

  /** The request's context in this limiter, if it has one. */
  contextOf(request: Request): RequestContext<Request> | undefined {
    return this.http.ownContext(latestContext(request))
  }

  /** Starts a request's context, under its route's own policy if it has one. */
  open(request: Request, declared?: RoutePolicy<Request>): RequestContext<Request> {
    const { framework } = this
    if (this.site.running) this.site.report()
    framework.prepare?.(request)
    const context = this.http.open(request, latestContext(request), declared)
    ;(request as HasContext)[CONTEXT] = context
    if (context.policy.costsByBody) this.meterOf(request)
    return context
  }

  decide(context: RequestContext<Request>, response: Response): MaybePromise<Action<Handler>> {
    if (context.policy.maxWaitMs > 0) this.watchClient(context, response)
    const result = this.http.decide(context)
    return isPromise(result)
      ? this.applyLater(result, context, response)
      : this.apply(result, context, response)
  }

  /** `open` and `decide` in one. A request that comes by again is only charged for a change of cost. */
  handle(
    request: Request,
    response: Response,
    override?: PolicyOverride<Request>,
  ): MaybePromise<Action<Handler>> {
    const known = this.contextOf(request)
    if (known !== undefined && (override === undefined || known.skipped)) return undefined
    const context = known ?? this.open(request)
    if (override !== undefined) context.policy = override(context.policy)
    return this.decide(context, response)
  }

  private watchClient(context: RequestContext<Request>, response: Response): void {
    const { framework } = this
    context.onClientLeft = (listener) =>
      onResponseEnd(framework.rawRequest(context.request), framework.rawResponse(response), listener)
  }

  private async applyLater(pending: Promise<Result>, context: RequestContext<Request>, response: Response) {
    const result = await pending
    return result === CLIENT_LEFT ? GONE : this.apply(result, context, response)
  }

  /** Call this when a `respond` function lets a refused request through after all. It undoes our `no-store`. */
  letThrough(request: Request, response: Response): void {
    const raw = this.framework.rawResponse(response)
    if (raw.headersSent || raw.getHeader('cache-control') !== 'no-store') return
    const before = this.contextOf(request)?.cacheControl
    if (before === undefined) raw.removeHeader('Cache-Control')
    else raw.setHeader('Cache-Control', before)
  }

  private apply(
    result: Result,
    context: RequestContext<Request>,
    response: Response,
  ): MaybePromise<Action<Handler>> {
    const { framework } = this
    const { decision, headers, rejection } = result
    const raw = framework.rawResponse(response)
    if (decision !== undefined) framework.expose(context.request, decision)
    if (!raw.headersSent) {
      if (rejection !== undefined) context.cacheControl = raw.getHeader('cache-control')
      for (let i = 0; i < headers.length; i += 2) framework.setHeader(response, headers[i]!, headers[i + 1]!)
      if (rejection !== undefined) return this.responder.replyTo(rejection)
    } else if (rejection !== undefined) {
      if (!raw.writableEnded) raw.end()
      return GONE
    }
    return result.needsOutcome || result.delayMs > 0 ? this.follow(result, context, response) : undefined
  }

  /** Sees to what an admitted request still needs: settling at its end, and its delay. */
  private follow(
    result: Result,
    context: RequestContext<Request>,
    response: Response,
  ): MaybePromise<Action<Handler>> {
    const { policy, decision, request } = context
    const rawRequest = this.framework.rawRequest(request)
    const raw = this.framework.rawResponse(response)
    if (result.needsOutcome) {
      const meter = policy.costsByBody ? this.meterOf(request) : undefined
      onResponseEnd(rawRequest, raw, (aborted) => {
        const outcome = { response, status: aborted ? undefined : raw.statusCode, bodyBytes: meter?.bytes }
        this.http.finish(context, policy, decision!, outcome)
      })
      // If it is over, its slots were freed just now, and the handler would run without one.
      if (policy.holdsSlots && isOver(rawRequest, raw)) return GONE
    }
    if (result.delayMs === 0) return undefined
    const held = holdUnless((left) => onResponseEnd(rawRequest, raw, left), result.delayMs)
    return held.then((stayed) => (stayed ? undefined : GONE))
  }

  /** Counts the bytes of a body whose length is unknown. */
  private meterOf(request: Request): { readonly bytes: number } | undefined {
    const raw = this.framework.rawRequest(request)
    return bodyLengthOf(raw) === undefined ? meterBody(raw) : undefined
  }
}

function latestContext<Request>(request: object): RequestContext<Request> | undefined {
  return ((request as HasContext)[CONTEXT] ?? undefined) as RequestContext<Request> | undefined
}
