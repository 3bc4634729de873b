import type { RemoteOp } from '@weirkit/remote'
import type { ValueSizes } from './value-sizes.js'

/** The most transactions that one store runs at once. Only a driver with small ones needs a second. */
const MAX_TRANSACTIONS = 16

/** A batch takes no further large value once it has this much of them. */
const MAX_BYTES = 1 << 20

/** An operation, with its keys in the database, and the time on its limiter's own clock if that has one. */
export interface Step {
  readonly op: RemoteOp
  readonly time: number | undefined
  readonly keys: readonly string[]
}

/** Steps that are committed together, in order, and how many keys they have. */
interface Transaction {
  readonly steps: Step[]
  keyCount: number
}

/** The steps' keys, distinct and sorted. */
export function keysIn(steps: readonly Step[]): string[] {
  const keys = new Set<string>()
  for (const step of steps) for (const key of step.keys) keys.add(key)
  return [...keys].sort()
}

/**
 * Packs steps into transactions that share no key, so those can run side by side and each key still
 * sees its steps in order. It stops at the first step that has no place.
 */
export function packTransactions(steps: readonly Step[], maxKeys: number, sizes: ValueSizes): Step[][] {
  const transactions: Transaction[] = []
  const owners = new Map<string, Transaction>()
  let bytes = 0

  function placeFor(keys: readonly string[]): Transaction | undefined {
    let owner: Transaction | undefined
    let newKeys = 0
    let newBytes = 0
    for (const key of keys) {
      const other = owners.get(key)
      if (other === undefined) {
        newKeys++
        newBytes += sizes.bytesOf(key)
      } else if (owner !== undefined && other !== owner) return undefined
      else owner = other
    }
    if (newBytes > 0 && bytes >= MAX_BYTES) return undefined
    bytes += newBytes
    const candidate = owner ?? transactions.at(-1)
    if (candidate !== undefined && candidate.keyCount + newKeys <= maxKeys) return candidate
    if (owner !== undefined || transactions.length === MAX_TRANSACTIONS) return undefined
    transactions.push({ steps: [], keyCount: 0 })
    return transactions.at(-1)
  }

  for (const step of steps) {
    const { keys } = step
    const transaction = placeFor(keys)
    if (transaction === undefined) break
    transaction.steps.push(step)
    for (const key of keys) {
      if (!owners.has(key)) transaction.keyCount++
      owners.set(key, transaction)
    }
  }
  return transactions.map((transaction) => transaction.steps)
}
