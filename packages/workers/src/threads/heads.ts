// A slot's head is 64 bits, changed only by compare-and-swap: a pointer, and a version that goes up
// with each change. A thread that read a head long ago finds that its swap fails, however the
// pointer has come and gone since.
//
// A pointer is the number of a row (24 bits), a pending mark (1 bit), and a tag (7 bits) that spares
// a search from reading the rows of most other keys.

/** The pointer of a slot that has never had a key. */
export const EMPTY = 0
/** The row is part of a change to several slots, which may yet be called off. */
export const PENDING = 0x80
export const TAG_MASK = 0x7f
/** The tag of every holding, so that they can be found without their keys. */
export const HOLDING_TAG = 1

export function tagOf(hash: number): number {
  return Math.max((hash >>> 6) & TAG_MASK, HOLDING_TAG + 1)
}

export function pointerTo(row: number, tag: number): number {
  return (row << 8) | tag
}

export function rowOf(pointer: number): number {
  return pointer >>> 8
}

// Two heads side by side. Going through memory is faster than arithmetic on BigInts.
const pair = new BigInt64Array(2)
const pairHalves = new Int32Array(pair.buffer)

export class Heads {
  private readonly halves: Int32Array

  constructor(private readonly heads: BigInt64Array) {
    this.halves = new Int32Array(heads.buffer, heads.byteOffset, heads.length * 2)
  }

  /** Read this before the pointer and its row. They belong together if it is still the same afterwards. */
  version(slot: number): number {
    return Atomics.load(this.halves, slot * 2 + 1)
  }

  pointer(slot: number): number {
    return this.halves[slot * 2]!
  }

  /** Not a mere load, which some processors would run ahead of the reads that it is to vouch for. */
  isStill(slot: number, version: number): boolean {
    return Atomics.add(this.halves, slot * 2 + 1, 0) === version
  }

  /** Points a slot at `next`, unless its head has changed. */
  swap(slot: number, pointer: number, version: number, next: number): boolean {
    pairHalves[0] = pointer
    pairHalves[1] = version
    pairHalves[2] = next
    pairHalves[3] = version + 1
    const expected = pair[0]!
    return Atomics.compareExchange(this.heads, slot, expected, pair[1]!) === expected
  }
}
