/** With 10,000 keys, one other key in 27 is a false match. */
const BITS = 2 ** 18

/**
 * A Bloom filter with one hash. It says of most keys that they have no override, from 32 KB that stay in the
 * processor's cache, where a miss in a large `Map` has to visit other keys all over the heap.
 */
export class KeyFilter {
  private readonly words = new Int32Array(BITS / 32)

  add(key: string): void {
    const bit = bitOf(key)
    this.words[bit >>> 5]! |= 1 << bit
  }

  mayHave(key: string): boolean {
    const bit = bitOf(key)
    return (this.words[bit >>> 5]! & (1 << bit)) !== 0
  }
}

/** FNV-1a, folded. A client that aims for a false match gains nothing but a look in the `Map`. */
function bitOf(key: string): number {
  let hash = 0x811c9dc5 | 0
  for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193)
  return (hash ^ (hash >>> 18)) & (BITS - 1)
}
