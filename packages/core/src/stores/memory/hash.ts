import { MAX_KEY_LENGTH } from '../../rules/ids.js'
import { fillRandom } from '../../runtime/random.js'

/** One random multiplier for each position of a key, and one for its length. */
export const SEED_LENGTH: number = MAX_KEY_LENGTH + 1

export function randomSeed(): Int32Array {
  return fillRandom(new Int32Array(SEED_LENGTH))
}

/**
 * A multilinear hash: without the seed, no choice of keys is likelier to collide than another.
 * Every step that mixes in `rule` can be reversed, so equal keys with equal hashes have the same rule.
 */
export function hashKey(seed: Int32Array, rule: number, key: string): number {
  const { length } = key
  let hash = Math.imul(length, seed[MAX_KEY_LENGTH]!)
  // Each turn takes two characters, because the loop costs about as much as the arithmetic.
  if (length & 1) hash = (hash + Math.imul(key.charCodeAt(0), seed[0]!)) | 0
  for (let i = length & 1; i < length; i += 2) {
    hash =
      (hash + Math.imul(key.charCodeAt(i), seed[i]!) + Math.imul(key.charCodeAt(i + 1), seed[i + 1]!)) | 0
  }
  hash = (hash + Math.imul(rule, 0x9e3779b1)) | 0
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  return hash ^ (hash >>> 15)
}
