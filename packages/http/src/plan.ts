import { type OpenRule, Policy, type StoreConnection } from '@weirkit/core/internal'
import type { Hook } from './options.js'
import type { Price } from './price.js'
import type { Visit } from './visit.js'

/** Whether a finished request stays charged. */
export type Counts<Request> = (request: Request, response: unknown, status: number) => unknown

/** A rule of the core, with what HTTP adds to it. */
export interface Term<Request> {
  readonly rule: OpenRule<Visit<Request>>
  /** See `KeySource.origin`. */
  readonly origin: unknown
  readonly price: Price<Request> | undefined
  /** `undefined` if every request does. */
  readonly counts: Counts<Request> | undefined
}

/** Everything that applies to a request, worked out once for each route. */
export class Plan<Request> {
  readonly policy: Policy<Visit<Request>>
  readonly needsLength: boolean
  readonly pricesBody: boolean
  readonly holdsSlots: boolean
  /** Whether there is something to do when the response ends, whatever the body. */
  readonly hasOutcome: boolean

  /** @param terms none, for an exempt route */
  constructor(
    ledger: StoreConnection,
    readonly terms: readonly Term<Request>[],
    readonly price: Price<Request>,
    readonly hook: Hook,
  ) {
    const rules = terms.map((term) => term.rule)
    const prices = terms.map((term) => term.price ?? price)
    this.policy = new Policy(ledger, rules, price.upFront)
    this.needsLength = prices.some((each) => each.needsLength)
    this.pricesBody = prices.some((each) => each.byBody !== undefined)
    this.holdsSlots = rules.some((rule) => rule.holdsSlots)
    this.hasOutcome = this.holdsSlots || terms.some((term) => term.counts !== undefined)
  }

  get exempt(): boolean {
    return this.terms.length === 0
  }
}
