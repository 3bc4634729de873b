import type { Command } from '@weirkit/core/internal/stores'
import type { ValueSizes } from './value-sizes.js'

/** The most transactions that one store runs at once. Only a driver with small ones needs a second. */
const MAX_TRANSACTIONS = 16

/** A batch takes no further large value once it has this much of them. */
const MAX_BYTES = 1 << 20

/** Commands that are committed together, in order, each with its keys. */
export interface Transaction {
  readonly commands: Map<Command, readonly string[]>
  readonly keys: string[]
}

/**
 * Packs commands into transactions that share no key, so those can run side by side and each key still
 * sees its commands in order. It stops at the first command that has no place, and returns the rest.
 */
export function packTransactions(
  commands: readonly Command[],
  keysOf: (command: Command) => readonly string[],
  maxKeys: number,
  sizes: ValueSizes,
): { transactions: Transaction[]; rest: readonly Command[] } {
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
    if (candidate !== undefined && candidate.keys.length + newKeys <= maxKeys) return candidate
    if (owner !== undefined || transactions.length === MAX_TRANSACTIONS) return undefined
    transactions.push({ commands: new Map(), keys: [] })
    return transactions.at(-1)
  }

  for (const [index, command] of commands.entries()) {
    const keys = keysOf(command)
    const transaction = placeFor(keys)
    if (transaction === undefined) return { transactions, rest: commands.slice(index) }
    transaction.commands.set(command, keys)
    for (const key of keys) {
      if (!owners.has(key)) transaction.keys.push(key)
      owners.set(key, transaction)
    }
  }
  return { transactions, rest: [] }
}
