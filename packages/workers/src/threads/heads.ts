// Each position of the hash table has a head: 64 bits that change only by compare-and-swap. One half
// is a pointer to the row that the position holds. The other is a version, which goes up with each
// change, so a swap that rests on an old read fails even if the same pointer has come back since.
//
// A pointer is the number of a row (24 bits), a pending mark (1 bit) and a tag (7 bits). The tag comes
// from the key's hash, and lets a search pass most other keys without reading their rows.

/** The pointer of a position that has never had a key. */
export const EMPTY = 0
/** Marks a row that is part of a transaction over several positions, which may still be aborted. */
export const PENDING = 0x80
export const TAG_MASK = 0x7f
/** Every lease has this tag, so that a scan of the heads finds them all without knowing their keys. */
export const LEASE_TAG = 1

/** The tag of a key's state. It is never 0, so a pointer to row 0 differs from `EMPTY`. */
export function tagOf(hash: number): number {
  return Math.max((hash >>> 6) & TAG_MASK, LEASE_TAG + 1)
}

export function pointerTo(row: number, tag: number): number {
  return (row << 8) | tag
}

export function rowOf(pointer: number): number {
  return pointer >>> 8
}

// A 64-bit swap takes BigInts. Writing their halves to memory and reading them back is faster than
// building them with BigInt arithmetic.
const pair = new BigInt64Array(2)
const pairHalves = new Int32Array(pair.buffer)

export class Heads {
  private readonly halves: Int32Array

  constructor(private readonly heads: BigInt64Array) {
    this.halves = new Int32Array(heads.buffer, heads.byteOffset, heads.length * 2)
  }

  /** Read this before the pointer and its row. They are consistent if the version is the same afterwards. */
  version(position: number): number {
    return Atomics.load(this.halves, position * 2 + 1)
  }

  pointer(position: number): number {
    return this.halves[position * 2]!
  }

  /**
   * Whether the head is unchanged since `version` was read. It adds 0 where a load might seem enough,
   * because some processors would run a load ahead of the earlier reads that it is meant to validate.
   */
  hasVersion(position: number, version: number): boolean {
    return Atomics.add(this.halves, position * 2 + 1, 0) === version
  }

  /** Points a position at `next`, if its head is still `pointer` and `version`. Returns whether it was. */
  swap(position: number, pointer: number, version: number, next: number): boolean {
    pairHalves[0] = pointer
    pairHalves[1] = version
    pairHalves[2] = next
    pairHalves[3] = version + 1
    const expected = pair[0]!
    return Atomics.compareExchange(this.heads, position, expected, pair[1]!) === expected
  }
}
