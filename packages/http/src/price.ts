import type { Dynamic } from '@weirkit/core'
import {
  checkCost,
  invalidOption,
  isCost,
  isPromise,
  isRecord,
  readOptions,
  wholeNumber,
} from '@weirkit/core/internal'
import { declaredLength, meterChunkedBodies } from './body-size.js'
import { lift, type Visit } from './visit.js'

/** The `cost` option, read. */
export interface Price<Request> {
  /** What a request pays when it arrives. */
  readonly upFront: Dynamic<Visit<Request>, number>
  /** For a price by body size: what it pays in the end, if its length was unknown. */
  readonly byBody?: ((bytes: number, visit: Visit<Request>) => number) | undefined
  readonly needsLength?: boolean
}

export function parsePrice<Request>(value: unknown, option: string): Price<Request> {
  if (typeof value === 'function' || isCost(value))
    return { upFront: lift(value) as Price<Request>['upFront'] }
  if (!isRecord(value)) {
    throw invalidOption(
      option,
      value,
      'a finite number, 0 or more, a function that returns one, or { bytes: 1_000_000 }',
    )
  }
  const { bytes, unknownLength = 1 } = readOptions(value, ['bytes', 'unknownLength'], option)
  const bytesPerUnit = wholeNumber(bytes, 1, 1e15, `${option}.bytes`)
  if (unknownLength !== 'refuse' && !isCost(unknownLength)) {
    throw invalidOption(`${option}.unknownLength`, unknownLength, "a finite number, 0 or more, or 'refuse'")
  }
  if (unknownLength !== 'refuse') meterChunkedBodies()

  const byBody = (length: number) => Math.max(Math.ceil(length / bytesPerUnit), 1)
  return {
    upFront(visit) {
      const length = declaredLength(visit.raw)
      if (length !== undefined) return byBody(length)
      return unknownLength === 'refuse' ? 1 : unknownLength
    },
    byBody,
    needsLength: unknownLength === 'refuse',
  }
}

/** The higher of two prices, for a request that might reach the route of either. */
export function dearerOf<Request>(a: Price<Request>, b: Price<Request>): Price<Request> {
  if (a === b) return a

  function after<T>(value: T | Promise<T>, next: (value: T) => number | Promise<number>) {
    return isPromise(value) ? Promise.resolve(value).then(next) : next(value as T)
  }

  function ask({ upFront, byBody }: Price<Request>, visit: Visit<Request>) {
    return after(typeof upFront === 'number' ? upFront : upFront(visit), (cost) => {
      if (byBody === undefined) visit.leastCost = Math.max(visit.leastCost, checkCost(cost))
      return cost
    })
  }

  return {
    upFront: (visit) =>
      after(ask(a, visit), (first) => after(ask(b, visit), (second) => Math.max(first, second))),
    byBody:
      (a.byBody ?? b.byBody) &&
      ((bytes, visit) =>
        Math.max(visit.leastCost, a.byBody?.(bytes, visit) ?? 0, b.byBody?.(bytes, visit) ?? 0)),
    needsLength: Boolean(a.needsLength || b.needsLength),
  }
}
