import type { RawRequest } from './framework.js'

/** A request as rules see it: the subject that `http` hands to the core. */
export class Visit<Request> {
  /** The key of its address, once something has asked. */
  addressKey: string | undefined = undefined
  /** The highest of its prices that don't depend on the body, where it has several. */
  leastCost = 0
  readonly headers: RawRequest['headers']

  /** @param address read at once, because it is gone when the socket is */
  constructor(
    readonly request: Request,
    readonly raw: RawRequest,
    readonly address: string | undefined,
  ) {
    this.headers = raw.headers
  }
}

const lifted = new WeakMap<object, unknown>()

/**
 * Turns a function of the request into one of the visit, and leaves any other value alone. One
 * function always gives the same result, so the core still asks it once however many rules share it.
 */
export function lift(value: unknown): unknown {
  if (typeof value !== 'function') return value
  if (!lifted.has(value)) lifted.set(value, (visit: Visit<unknown>) => value(visit.request))
  return lifted.get(value)
}
