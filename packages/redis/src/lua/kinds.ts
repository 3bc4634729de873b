import type { AlgorithmName } from '@weirkit/core/internal/stores'
import { bucket } from './algorithms/bucket.js'
import { concurrency } from './algorithms/concurrency.js'
import { calendar, fixedWindow } from './algorithms/fixed-window.js'
import { slidingLog } from './algorithms/sliding-log.js'
import { slidingWindow } from './algorithms/sliding-window.js'
import type { Twin } from './algorithms/twin.js'

/** In the order in which the script tests for them. Those with a journal come last. */
const TWINS: Record<AlgorithmName, Twin> = {
  'sliding-window': slidingWindow,
  'fixed-window': fixedWindow,
  'token-bucket': bucket,
  'leaky-bucket': bucket,
  calendar,
  'sliding-log': slidingLog,
  concurrency,
}

/** The number by which the script knows an algorithm. */
export function kindOf(name: AlgorithmName): number {
  return Object.keys(TWINS).indexOf(name)
}

export const keepsJournal: string = `kind >= ${kindOf('sliding-log')}`

/** The Lua that runs one method of whichever algorithm `kind` is. */
export function algorithm(method: keyof Twin): string {
  const branches = Object.values(TWINS).flatMap((twin, kind) =>
    twin[method] === undefined ? [] : [`if kind == ${kind} then ${twin[method]}\n`],
  )
  return `${branches.join('else')}end`
}
