import type { LimiterDecision } from '@weirkit/core/internal'
import { plainObject } from '@weirkit/core/internal/options'
import { isPromise, type MaybePromise, ON_WORKERS } from '@weirkit/core/internal/runtime'
import { type Action, GONE } from '../action.js'
import { BuildSite } from '../build-site.js'
import type { RequestContext } from '../context.js'
import { holdUnless } from '../delay.js'
import { NO_ADDRESS } from '../keys/client-keys.js'
import { HttpLimiter } from '../limiter.js'
import type { Controls } from '../options.js'
import { asError, Responder } from '../response/responder.js'
import { CLIENT_LEFT, type Result } from '../response/result.js'
import type { PolicyOverride, RoutePolicy } from '../routes/route-policy.js'
import { BodyMeter, type BodySize, sizeOfKept } from './body-meter.js'
import { addressOption, ClientAddress } from './client-address.js'
import { type Exchange, exchangeOf } from './exchange.js'
import { bodyLengthOf, readerOf, type WebFramework } from './framework.js'
import { passesOn } from './host.js'

/** Carries out the results of an `HttpLimiter` on the Web's `Request` and `Response`. */
export class WebLimiter<Input extends object, Handler extends unknown[]> {
  readonly http: HttpLimiter<Input>
  private readonly responder: Responder<Handler>
  private readonly site: BuildSite
  /** Whether every request needs an address, whatever its key. */
  private readonly deniesAddresses: boolean
  private readonly forgotten = new WeakSet<RequestContext<Input>>()

  constructor(
    options: unknown,
    private readonly framework: WebFramework<Input>,
  ) {
    const { address, trustProxy, ...shared } = plainObject(options, 'options')
    this.responder = new Responder(shared.respond)
    this.http = HttpLimiter.build(
      { ...shared, address: addressOption(address) },
      readerOf(framework, new ClientAddress(trustProxy)),
    )
    this.site = new BuildSite(this.http.warnings, undefined)
    this.deniesAddresses = shared.deny !== undefined && shared.mode !== 'off'
  }

  /** @param start begins the exchange of a request that no limiter has seen */
  controls(start: (input: Input) => Exchange<Input>): Controls<Input> {
    return this.http.controls(
      (input) => this.http.ownContext((exchangeOf(input) ?? start(input)).context) ?? this.http.open(input),
    )
  }

  /** The context in which this limiter has seen the request, unless it was told to forget it. */
  contextOf(exchange: Exchange<Input>): RequestContext<Input> | undefined {
    const context = this.http.ownContext(exchange.context)
    return context === undefined || this.forgotten.has(context) ? undefined : context
  }

  /** Makes the request count as a new one if it comes by again. */
  forget(exchange: Exchange<Input>): void {
    const context = this.contextOf(exchange)
    if (context !== undefined) this.forgotten.add(context)
  }

  /** Decides a request. One that comes by again is only charged for a change of policy. */
  handle(exchange: Exchange<Input>, override?: PolicyOverride<Input>): MaybePromise<Action<Handler>> {
    try {
      const known = this.contextOf(exchange)
      if (known !== undefined && (override === undefined || known.skipped)) return undefined
      return this.decide(known ?? this.open(exchange), exchange, override, true)
    } catch (error) {
      return fail(error)
    }
  }

  /** Decides a request for a caller that will never see the response, and settles for itself. Each call pays. */
  async handleAlone(
    exchange: Exchange<Input>,
    override: PolicyOverride<Input>,
  ): Promise<{ context: RequestContext<Input>; action: Action<Handler> }> {
    try {
      const context = this.open(exchange)
      if (exchange.awaited) this.forget(exchange)
      return { context, action: await this.decide(context, exchange, override, false) }
    } catch (error) {
      return fail(error)
    }
  }

  /** @param follows whether to settle the request when it ends */
  private decide(
    context: RequestContext<Input>,
    exchange: Exchange<Input>,
    override: PolicyOverride<Input> | undefined,
    follows: boolean,
  ): MaybePromise<Action<Handler>> {
    if (override !== undefined) context.policy = override(context.policy)
    if (context.policy.maxWaitMs > 0) watchClient(context, exchange)
    const result = this.http.decide(context)
    return isPromise(result)
      ? this.applyLater(result, context, exchange, follows)
      : this.apply(result, context, exchange, follows)
  }

  private open(exchange: Exchange<Input>): RequestContext<Input> {
    if (this.site.running) this.site.reportIfRepeated()
    exchange.context = this.http.open(exchange.input, exchange.context)
    return exchange.context
  }

  private async applyLater(
    pending: Promise<Result>,
    context: RequestContext<Input>,
    exchange: Exchange<Input>,
    follows: boolean,
  ) {
    const result = await pending.catch(fail)
    return result === CLIENT_LEFT ? GONE : this.apply(result, context, exchange, follows)
  }

  private apply(
    result: Result,
    context: RequestContext<Input>,
    exchange: Exchange<Input>,
    follows: boolean,
  ): MaybePromise<Action<Handler>> {
    const { decision, headers, rejection } = result
    // The key is checked too, because a proxy may write something that is no address, such as `unknown`.
    if (
      context.addressKey === NO_ADDRESS ||
      (context.address === undefined && (this.deniesAddresses || this.http.overridesAddresses))
    )
      this.warnOfNoAddress()
    if (decision !== undefined) {
      exchange.decision = decision
      this.framework.expose?.(exchange.input, decision)
    }
    if (headers.length > 0) exchange.headers = headers
    exchange.rejected = rejection !== undefined
    if (rejection !== undefined) return this.responder.replyTo(rejection)

    if (result.needsOutcome && follows) {
      this.settleAtEnd(context, context.decision!, exchange)
      // If it is over, its slots were freed just now, and the handler would run without one.
      if (context.policy.holdsSlots && exchange.end.over) return GONE
    }
    return result.delayMs > 0 ? hold(exchange, result.delayMs) : undefined
  }

  private settleAtEnd(context: RequestContext<Input>, decision: LimiterDecision, exchange: Exchange<Input>) {
    const { policy } = context
    const { end } = exchange
    const size = policy.costsByBody ? this.sizeOf(exchange) : undefined
    end.leaseMs = Math.min(end.leaseMs, leaseOf(policy))
    end.listen((response) => {
      const status = this.statusOf(response)
      let bodyBytes = size?.bytes
      const finish = () => this.http.finish(context, policy, decision, { response, status, bodyBytes })
      finish()
      // A handler may answer first and read afterwards.
      size?.follow(() => {
        if (size.bytes === bodyBytes) return
        bodyBytes = size.bytes
        finish()
      })
    })
    // Workers drop the work of a request whose client leaves, which would keep its slots for ever.
    if (ON_WORKERS) {
      this.framework.executionContext(exchange.input)?.waitUntil?.(new Promise((over) => end.listen(over)))
    }
  }

  /** The status that `count` goes by. With none, the request stays charged. */
  private statusOf(response: Response | undefined): number | undefined {
    if (response === undefined || !passesOn(response)) return response?.status
    this.http.warnings.once(
      'WEIRKIT_END_UNSEEN',
      "A limit with `count`, `concurrency` or a cost by size is in Next's proxy, which returns before the route runs. No request is refunded, no slot is held, and a chunked body is not counted in full. Move that limit to the route handler.",
    )
    return undefined
  }

  /** Starts counting the bytes of a body whose length is unknown. */
  private sizeOf(exchange: Exchange<Input>): BodySize | undefined {
    const { framework } = this
    const request = framework.rawRequest(exchange.input)
    if (bodyLengthOf(request, exchange.env) !== undefined) return undefined
    if (exchange.bodySize !== undefined) return exchange.bodySize

    const kept = framework.keptBody?.(exchange.input)
    if (kept !== undefined) exchange.bodySize = sizeOfKept(kept, () => this.warnOfUncountedBody())
    else if (request.bodyUsed || request.body?.locked) this.warnOfUncountedBody()
    else if (request.body !== null) {
      const meter = new BodyMeter(request)
      exchange.bodySize = meter
      exchange.attach(framework.withRequest(exchange.input, meter.request))
    }
    return exchange.bodySize
  }

  private warnOfUncountedBody(): void {
    this.http.warnings.once(
      'WEIRKIT_BODY_UNCOUNTED',
      "A body of unknown length was read before the limiter could count it, so it paid only `unknownLength`. Put the limiter before whatever reads bodies, or write `unknownLength: 'refuse'`.",
    )
  }

  private warnOfNoAddress(): void {
    this.http.warnings.once(
      'WEIRKIT_NO_ADDRESS',
      'A request came with no address. All such requests share one budget, and no list of addresses applies to them. Behind one proxy that adds to X-Forwarded-For, write `trustProxy: 1`. If your platform names the client elsewhere, write an `address` function that returns it.',
    )
  }
}

/** The shortest lease among a policy's slots. Every other rule has the default lease. */
function leaseOf<Input>({ rules, holdsSlots }: RoutePolicy<Input>): number {
  const leased = rules.filter(({ compiled }) => compiled.holdsSlots === holdsSlots)
  return Math.min(...leased.map(({ compiled }) => compiled.spec.leaseMs))
}

function watchClient<Input>(context: RequestContext<Input>, exchange: Exchange<Input>): void {
  context.onClientLeft = (listener) => exchange.end.listen(listener)
}

async function hold<Input>({ end }: Exchange<Input>, delayMs: number): Promise<typeof GONE | undefined> {
  return (await holdUnless((left) => end.listen(left), delayMs)) ? undefined : GONE
}

function fail(thrown: unknown): never {
  throw asError(thrown)
}
