import { randomFillSync } from 'node:crypto'
import { MAX_KEY_LENGTH } from '../keys.js'

/** One random multiplier for each position of a key, and one for its length. */
export const SEED_LENGTH: number = MAX_KEY_LENGTH + 1

export function randomSeed(): Int32Array {
  return randomFillSync(new Int32Array(SEED_LENGTH))
}

/**
 * A multilinear hash: without the seed, no choice of keys is likelier to collide than another.
 * Everything done to `table` can be undone, so equal keys with equal hashes are in the same table.
 */
export function hashKey(seed: Int32Array, table: number, key: string): number {
  let hash = Math.imul(key.length, seed[MAX_KEY_LENGTH]!)
  for (let i = 0; i < key.length; i++) hash = (hash + Math.imul(key.charCodeAt(i), seed[i]!)) | 0
  hash = (hash + Math.imul(table, 0x9e3779b1)) | 0
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  return hash ^ (hash >>> 15)
}
