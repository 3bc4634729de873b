import { ignore, REFUND_ALL, type RuleCheck, Ruling, shareLeft } from '@weirkit/core/internal'
import type { HeaderWriter } from './headers.js'
import type { Plan } from './plan.js'
import type { Visit } from './visit.js'

/** One request's way through one limiter. */
export class Passage<Request, Response> {
  skipped = false
  ruling: Ruling | undefined = undefined
  /** The check that this limiter's headers describe. */
  lead: RuleCheck | undefined = undefined

  /** @param earlier its passage through another limiter */
  constructor(
    readonly headers: HeaderWriter<Response>,
    readonly visit: Visit<Request>,
    readonly response: Response,
    public plan: Plan<Request>,
    readonly earlier: Passage<Request, Response> | undefined,
  ) {}

  /** Returns the first charge, if a new price replaces it. Stores keep calls in order, so nobody need wait. */
  refund(): void {
    if (this.ruling !== undefined) Ruling.settleTo(this.ruling, REFUND_ALL)?.catch(ignore)
  }

  /** Writes one decision in the dialects of this limiter and of the earlier ones, so that all agree. */
  describe(ruling: Ruling, lead: RuleCheck, jitterMs: number): void {
    this.earlier?.describe(ruling, lead, jitterMs)
    this.headers.write(this.response, Ruling.checksOf(ruling), lead, lead.resetAt + jitterMs)
  }

  /** Describes the limiter with the smallest share left: this one or an earlier. */
  describeTightest(): void {
    let { ruling, lead } = this
    for (let each = this.earlier; each !== undefined; each = each.earlier) {
      if (each.lead && (!lead || shareLeft(each.lead) < shareLeft(lead))) ({ ruling, lead } = each)
    }
    if (lead !== undefined) this.describe(ruling!, lead, 0)
  }
}

/** Where each request's latest passage is kept. Not in a `WeakMap`, whose entries outlive minor collections. */
export interface Passages {
  get(request: object): unknown
  set(request: object, passage: unknown): unknown
}

export const PASSAGE: unique symbol = Symbol('weirkit.passage')

export const ON_REQUEST: Passages = {
  get: (request: { [PASSAGE]?: unknown }) => request[PASSAGE] ?? undefined,
  set(request: { [PASSAGE]?: unknown }, passage) {
    request[PASSAGE] = passage
  },
}
