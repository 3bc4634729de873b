import type { RuleCheck, Ruling } from '@weirkit/core/internal'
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
