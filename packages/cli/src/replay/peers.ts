import { NOT_IPV4, unpackIPv4 } from './ipv4.js'
import type { Row } from './tally.js'

const SLOT_BITS = 12

export interface Peer {
  readonly packed: number
  readonly address: string
  /** The key that the HTTP layer made of the address, once it has. */
  key: string | undefined
  /** Where the requests under that key are counted. */
  row: Row | undefined
}

/** The addresses met lately, so that a client's key isn't worked out again for each of its requests. */
export class Peers {
  private readonly slots: Peer[] = new Array(1 << SLOT_BITS).fill(unpacked(''))

  ofIPv4(packed: number): Peer {
    // Another multiplier than the one that picks lanes, or a lane's clients would crowd into a few slots.
    const slot = Math.imul(packed ^ (packed >>> 15), 0x85ebca6b) >>> (32 - SLOT_BITS)
    if (this.slots[slot]!.packed !== packed)
      this.slots[slot] = { packed, address: unpackIPv4(packed), key: undefined, row: undefined }
    return this.slots[slot]!
  }
}

export function unpacked(address: string): Peer {
  return { packed: NOT_IPV4, address, key: undefined, row: undefined }
}
