import { EXHAUSTED, EXPIRED } from '../engine/eviction.js'
import { type Entry, NO_POSITION, type Table } from './table.js'

/** How many keys to look at before evicting the best candidate so far. */
const SAMPLE = 32
/** The same, while that candidate is throttled. */
const THOROUGH_SAMPLE = 4096
/** The same, if the last victim was throttled too. The store is crowded then, and searching won't help. */
const CROWDED_SAMPLE = 256

/** A prime above any table's size, so steps of it visit every position before any twice. */
const STRIDE = 2_654_435_761

/**
 * Picks the key that a full table gives up, in bounded time. A hand goes round the table in long
 * strides, which spreads its sample over keys of every age. A new key takes the victim's position, so it
 * is safe until the hand comes round again, and has time to reach its limit.
 */
export class Evictor {
  /** The rank of the last victim. */
  rank: number = EXPIRED
  private hand = 0

  constructor(private readonly table: Table) {}

  /** Returns a position that none of the first `count` entries of `inUse` has, or `NO_POSITION`. */
  choose(now: number, inUse: readonly Entry[], count: number): number {
    const { table, rank: lastRank } = this
    const { size } = table
    const stride = STRIDE % size
    let position = this.hand % size
    let victim = NO_POSITION
    let best = Infinity
    let enough = THOROUGH_SAMPLE
    for (let seen = 0; seen < size && seen < enough; seen++) {
      position += position + stride < size ? stride : stride - size
      const rank = table.rank(position, now)
      if (rank >= best || holds(inUse, count, position)) continue
      victim = position
      best = rank
      if (rank === EXPIRED || (rank < EXHAUSTED && lastRank < EXHAUSTED && rank <= lastRank)) break
      if (rank < EXHAUSTED) enough = SAMPLE
      else if (Math.floor(rank) <= lastRank) enough = CROWDED_SAMPLE
    }
    this.hand = position
    this.rank = best
    return victim
  }
}

function holds(entries: readonly Entry[], count: number, position: number): boolean {
  for (let i = 0; i < count; i++) if (entries[i]!.position === position) return true
  return false
}
