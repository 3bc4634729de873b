import {
  Arbiter,
  isPromise,
  LIMITER_OPTIONS,
  leadingCheck,
  optionalFunction,
  parseDuration,
  type RawOptions,
  type RuleCheck,
  Ruling,
  readOptions,
  resolveChecks,
} from '@weirkit/core/internal'
import { declaredLength, meterBody } from './body-size.js'
import { BuildSite } from './build-site.js'
import type { Framework } from './framework.js'
import { HeaderWriter, wholeSeconds } from './headers.js'
import type { Controls } from './options.js'
import { settleOutcome } from './outcome.js'
import { Passage } from './passage.js'
import type { Plan } from './plan.js'
import { parsePrice } from './price.js'
import { NO_ANSWER, type Refusal, Responder } from './refusal.js'
import { hold, isOver, onResponseEnd } from './response-end.js'
import { HTTP_RULE_OPTIONS, Rulebook } from './rulebook.js'
import type { Visit } from './visit.js'

export const HTTP_OPTIONS: readonly string[] = [
  ...HTTP_RULE_OPTIONS,
  ...LIMITER_OPTIONS,
  ...['routes', 'skip', 'ipv6Subnet', 'headers', 'retryJitter', 'respond'],
]

/** `undefined` lets the request through. */
export type Verdict<Handler extends unknown[]> = Refusal<Handler> | undefined
type Eventually<T> = T | Promise<T>

/** A cost that is named on the route itself, as by `limiter.cost(n)`. */
export type Repricer<Request> = (plan: Plan<Request>) => Plan<Request>

/**
 * The limiter behind every adapter. It takes a request to a verdict, sets the headers, and settles up
 * when the response ends. With a local store and no async callback, it makes no promise.
 */
export class Gate<Request extends object, Response, Handler extends unknown[]> {
  readonly rulebook: Rulebook<Request>
  private readonly headers: HeaderWriter<Response>
  private readonly responder: Responder<Handler>
  private readonly skip: ((request: Request) => unknown) | undefined
  private readonly jitterMs: number
  private readonly site: BuildSite

  static build<Request extends object, Response, Handler extends unknown[]>(
    options: unknown,
    framework: Framework<Request, Response>,
  ): Gate<Request, Response, Handler> {
    const given = readOptions(options, framework.hasHooks ? [...HTTP_OPTIONS, 'hook'] : HTTP_OPTIONS)
    const listener = optionalFunction<(decision: Ruling, request: Request) => unknown>(
      given.onDecision,
      'onDecision',
    )
    const onDecision =
      listener && ((ruling: Ruling, visit: Visit<Request>) => listener(ruling, visit.request))
    return Arbiter.build(
      { ...given, onDecision },
      (arbiter: Arbiter<Visit<Request>>) => new Gate(given, framework, arbiter),
    )
  }

  private constructor(
    options: RawOptions,
    private readonly framework: Framework<Request, Response>,
    private readonly arbiter: Arbiter<Visit<Request>>,
  ) {
    const { retryJitter = 0 } = options
    this.rulebook = new Rulebook(options, framework, arbiter)
    this.headers = new HeaderWriter(framework, options.headers)
    this.responder = new Responder(options.respond)
    this.skip = optionalFunction(options.skip, 'skip')
    this.jitterMs = parseDuration(retryJitter, 'retryJitter', 0)
    this.site = new BuildSite(arbiter.warnings, framework.handlerFrame)
  }

  /** @param planOf the plan that a request's route declares for itself, if it does */
  controls(planOf?: (request: Request) => Plan<Request> | undefined): Controls<Request> {
    const { rulebook, arbiter } = this
    return {
      peek: async (request, cost) => {
        const passage = this.passageOf(request)
        const visit = passage?.visit ?? rulebook.visit(request)
        const plan = passage?.plan ?? planOf?.(request) ?? rulebook.planFor(visit)
        return arbiter.decide(
          ((await this.skip?.(request)) ? rulebook.exempt : plan).policy,
          visit,
          cost,
          true,
        )
      },
      reset: async (who, rule) => arbiter.reset(...rulebook.locate(who, rule)),
      ban: async (who, duration, rule) => arbiter.ban(...rulebook.locate(who, rule), duration),
      close: () => arbiter.close(),
    }
  }

  repricer(cost: unknown): Repricer<Request> {
    const price = parsePrice<Request>(cost, 'cost')
    const plans = new WeakMap<Plan<Request>, Plan<Request>>()
    return (plan) => {
      if (!plans.has(plan)) plans.set(plan, this.rulebook.reprice(plan, price))
      return plans.get(plan)!
    }
  }

  /** The request's passage through this limiter, if it has started one. */
  passageOf(request: Request): Passage<Request, Response> | undefined {
    let passage = this.latestPassage(request)
    while (passage !== undefined && passage.headers !== this.headers) passage = passage.earlier
    return passage
  }

  /** Starts a passage, under the route's own plan if it has one. `admit` finishes it, now or later. */
  enter(request: Request, response: Response, declared?: Plan<Request>): Passage<Request, Response> {
    if (this.site.running) this.site.report()
    const visit = this.rulebook.visit(request)
    const plan = declared ?? this.rulebook.planFor(visit)
    const passage = new Passage(this.headers, visit, response, plan, this.latestPassage(request))
    this.framework.passages.set(request, passage)
    if (plan.pricesBody && declaredLength(visit.raw) === undefined) meterBody(visit.raw)
    return passage
  }

  /** `enter` and `admit` in one. A request that comes by again is charged only for a change of price. */
  pass(request: Request, response: Response, reprice?: Repricer<Request>): Eventually<Verdict<Handler>> {
    const earlier = this.passageOf(request)
    const passage = earlier ?? this.enter(request, response)
    if (reprice !== undefined) passage.plan = reprice(passage.plan)
    if (earlier === undefined) return this.admit(passage)
    return reprice === undefined || passage.skipped ? undefined : this.admit(passage)
  }

  admit(passage: Passage<Request, Response>): Eventually<Verdict<Handler>> {
    if (passage.plan.exempt) return this.wave(passage)
    const skip =
      this.skip === undefined || passage.ruling !== undefined ? false : this.skip(passage.visit.request)
    return isPromise(skip) ? this.after(skip, this.resolve, passage) : this.resolve(skip, passage)
  }

  private latestPassage(request: Request): Passage<Request, Response> | undefined {
    return this.framework.passages.get(request) as Passage<Request, Response> | undefined
  }

  // A request goes through `resolve`, `charge` and `conclude`. Each waits for the one before only if it must.
  private after<T>(
    pending: PromiseLike<T>,
    step: (value: T, passage: Passage<Request, Response>) => Eventually<Verdict<Handler>>,
    passage: Passage<Request, Response>,
  ): Promise<Verdict<Handler>> {
    return Promise.resolve(pending).then((value) => step.call(this, value, passage))
  }

  private resolve(skip: unknown, passage: Passage<Request, Response>): Eventually<Verdict<Handler>> {
    const { plan, visit } = passage
    passage.skipped = Boolean(skip)
    if (skip) return this.wave(passage)
    if (plan.needsLength && declaredLength(visit.raw) === undefined) {
      passage.refund()
      return this.framework.rawResponse(passage.response).headersSent
        ? NO_ANSWER
        : this.responder.requireLength()
    }
    const checks = resolveChecks(plan.policy, visit, undefined)
    return Array.isArray(checks) ? this.charge(checks, passage) : this.after(checks, this.charge, passage)
  }

  private charge(
    checks: RuleCheck<Visit<Request>>[],
    passage: Passage<Request, Response>,
  ): Eventually<Verdict<Handler>> {
    passage.refund()
    const ruling = this.arbiter.submit(checks, passage.plan.policy, passage.visit, false)
    return ruling instanceof Ruling
      ? this.conclude(ruling, passage)
      : this.after(ruling, this.conclude, passage)
  }

  private conclude(ruling: Ruling, passage: Passage<Request, Response>): Eventually<Verdict<Handler>> {
    const { plan, visit, response, earlier } = passage
    const checks = Ruling.checksOf(ruling)
    const lead = leadingCheck(checks)
    const raw = this.framework.rawResponse(response)
    passage.ruling = ruling
    // A limiter with nothing to say doesn't hide the decision of one that had.
    if (checks.length > 0 || earlier?.ruling === undefined) this.framework.expose(visit.request, ruling)
    if (lead?.reason !== undefined) return this.refuse(ruling, lead, passage)

    passage.lead = this.headers.silent ? undefined : lead
    if (!raw.headersSent) this.latestPassage(visit.request)!.describeTightest()
    if (plan.hasOutcome || (plan.pricesBody && declaredLength(visit.raw) === undefined)) {
      this.watch(passage)
      // Its slots were freed just now, so the handler would run without one.
      if (plan.holdsSlots && isOver(visit.raw, raw)) return NO_ANSWER
    }
    if (ruling.delayMs === 0) return undefined
    return hold(visit.raw, raw, ruling.delayMs).then(answerIfStayed)
  }

  /** Lets a request by uncounted. Handlers still find a decision, with no rule. */
  private wave({ visit, earlier }: Passage<Request, Response>): undefined {
    if (earlier === undefined) this.framework.expose(visit.request, this.arbiter.unlimited())
  }

  private refuse(
    ruling: Ruling,
    lead: RuleCheck,
    { visit, response }: Passage<Request, Response>,
  ): Refusal<Handler> {
    if (lead.rule.parent !== undefined && lead.reason === 'limit') {
      this.arbiter.warnings.once(
        'WEIRKIT_ADDRESS_CEILING',
        'One address has reached its ceiling across many ids. Either it is forging them, or many real users share it. If it is your proxy, trust it in the framework; if it is an office or a gateway, raise `key.addressCeiling`.',
      )
    }
    const raw = this.framework.rawResponse(response)
    if (raw.headersSent) {
      if (!raw.writableEnded) raw.end()
      return NO_ANSWER
    }

    const waits = lead.retryAfterMs !== Infinity
    const jitterMs = waits ? Math.round(Math.random() * this.jitterMs) : 0
    const retryAfter = waits ? Math.max(wholeSeconds(lead.retryAfterMs + jitterMs), 1) : null
    // An outage says nothing about the client's budget.
    if (lead.reason !== 'unavailable') this.latestPassage(visit.request)!.describe(ruling, lead, jitterMs)
    if (retryAfter !== null) this.headers.writeRetryAfter(response, retryAfter)
    return this.responder.refuse(ruling, lead, retryAfter)
  }

  private watch(passage: Passage<Request, Response>): void {
    const { visit, response } = passage
    const raw = this.framework.rawResponse(response)
    const meter =
      passage.plan.pricesBody && declaredLength(visit.raw) === undefined ? meterBody(visit.raw) : undefined
    const { ruling, plan } = passage
    onResponseEnd(visit.raw, raw, (aborted) => {
      const outcome = { response, status: aborted ? undefined : raw.statusCode, bodyBytes: meter?.bytes }
      settleOutcome(ruling!, plan, visit, outcome, this.arbiter.warnings)
    })
  }
}

function answerIfStayed(stayed: boolean): typeof NO_ANSWER | undefined {
  return stayed ? undefined : NO_ANSWER
}
