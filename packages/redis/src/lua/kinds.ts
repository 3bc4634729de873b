import type { AlgorithmName } from '@weirkit/core/internal/stores'
import type { LuaAlgorithm } from './algorithms/algorithm.js'
import { bucket } from './algorithms/bucket.js'
import { concurrency } from './algorithms/concurrency.js'
import { calendar, fixedWindow } from './algorithms/fixed-window.js'
import { slidingLog } from './algorithms/sliding-log.js'
import { slidingWindow } from './algorithms/sliding-window.js'

/** In the order in which the script tests for them. Those that keep a sorted set come last. */
const ALGORITHMS: Record<AlgorithmName, LuaAlgorithm> = {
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
  return Object.keys(ALGORITHMS).indexOf(name)
}

/** The Lua that runs one method of whichever algorithm `kind` is. */
export function algorithm(method: keyof LuaAlgorithm): string {
  const branches = Object.entries(ALGORITHMS).flatMap(([name, { [method]: block }], kind) =>
    block === undefined ? [] : [`if kind == ${kind} then\n-- ${name}: ${method}\n${block.trim()}\n`],
  )
  return `${branches.join('else')}end`
}
