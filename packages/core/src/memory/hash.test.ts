import { expect, test } from 'vitest'
import { hashKey, SEED_LENGTH } from './hash.js'

const KEYS = 2 ** 15

/** A seed that is the same in every run, from a xorshift generator. */
function seedFrom(state: number): Int32Array {
  return new Int32Array(SEED_LENGTH).map(() => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return state
  })
}

test.each([0, 7, 8, 11, 13, 14, 15])(
  'keys that differ only in bit %i of their characters seldom collide',
  (bit) => {
    // The first character of a key of odd length takes a path of its own.
    const keys = Array.from({ length: KEYS }, (_, index) =>
      String.fromCharCode(
        ...Array.from({ length: 15 }, (_, place) => 0x22 | (((index >> place) & 1) << bit)),
      ),
    )
    const distinct = [1, 2, 3, 4, 5].map((start) => {
      const seed = seedFrom(Math.imul(start, 0x9e3779b1))
      return new Set(keys.map((key) => hashKey(seed, 0, key))).size
    })
    expect(distinct.reduce((sum, size) => sum + size) / distinct.length).toBeGreaterThan(KEYS * 0.995)
  },
)
