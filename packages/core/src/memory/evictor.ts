import { EXHAUSTED, EXPIRED } from '../engine/eviction.js'
import { type Entry, NO_POSITION, type Table } from './table.js'

/** How many keys to look at before evicting the best candidate so far. */
const SAMPLE = 32
/** The same, while that candidate is throttled. */
const THOROUGH_SAMPLE = 4096
/** The same, if the last victim was throttled too. The table is crowded then, and searching won't help. */
const CROWDED_SAMPLE = 4
/** The share of a crowded table through which new keys pass in turn. */
const SHARE_FOR_NEW_KEYS = 1 / 64
/** A prime above any table's size, so steps of it visit every position before any twice. */
const STRIDE = 2_654_435_761

/**
 * Picks the key that a full table gives up, in bounded time. A hand goes round the table in long
 * strides, which spreads its sample over keys of every age. A new key takes the victim's position, so it
 * is safe until the hand comes round again, and has time to reach its limit.
 *
 * In a table that is crowded with throttled keys, the hand would search long for every victim, and a flood would
 * push ever more of those keys out. So the positions that were hard to find form a ring, and are used again in turn.
 */
export class Evictor {
  /** The rank of the last victim. */
  rank: number = EXPIRED
  /** The same, for the last victim that had to be searched for. */
  private searchedRank: number = EXPIRED
  private hand = 0
  /** `STRIDE` within the size of the table, which stays the same while that is full. */
  private stride = 0
  private strideForSize = 0
  private readonly ring: number[] = []
  /** The index in `ring` of the position that was used longest ago. */
  private oldest = 0

  constructor(private readonly table: Table) {}

  /** Returns a position that none of the first `count` entries of `inUse` has, or `NO_POSITION`. */
  choose(now: number, inUse: readonly Entry[], count: number): number {
    const { table, ring } = this
    if (ring.length < table.size * SHARE_FOR_NEW_KEYS) return this.search(now, inUse, count, ring.length)
    const index = this.oldest
    // One look at the rest of the table tells whether it is still crowded. If not, a search from there is short.
    const next = this.next()
    const usualRank = table.rank(next, now)
    if (usualRank < EXHAUSTED) return this.search(now, inUse, count, index)
    this.hand = next
    const position = ring[index]!
    this.oldest = (index + 1) % ring.length
    const rank =
      position < table.size && !holds(inUse, count, position) ? table.rank(position, now) : Infinity
    // A key that has become as throttled as the others, or more so than what a search last found, keeps its
    // position, and the ring gets another.
    const mayGo = rank < EXHAUSTED || (rank < Math.floor(usualRank) && Math.floor(rank) <= this.searchedRank)
    return mayGo ? this.chosen(position, rank) : this.search(now, inUse, count, index)
  }

  /** @param ringIndex where to note the victim's position, if it is hard to find */
  private search(now: number, inUse: readonly Entry[], count: number, ringIndex: number): number {
    const { table, searchedRank: lastRank } = this
    let victim = NO_POSITION
    let best = Infinity
    let enough = THOROUGH_SAMPLE
    let seen = 0
    for (; seen < table.size && seen < enough; seen++) {
      const position = this.next()
      this.hand = position
      const rank = table.rank(position, now)
      if (rank >= best || holds(inUse, count, position)) continue
      victim = position
      best = rank
      if (rank === EXPIRED || (rank < EXHAUSTED && lastRank < EXHAUSTED && rank <= lastRank)) break
      if (rank < EXHAUSTED) enough = SAMPLE
      else if (Math.floor(rank) <= lastRank) enough = CROWDED_SAMPLE
    }
    if (victim !== NO_POSITION && (best >= EXHAUSTED || seen > SAMPLE)) this.ring[ringIndex] = victim
    this.searchedRank = best
    return this.chosen(victim, best)
  }

  private chosen(position: number, rank: number): number {
    this.rank = rank
    return position
  }

  /** Where the hand goes from here. */
  private next(): number {
    const { size } = this.table
    if (size !== this.strideForSize) {
      this.strideForSize = size
      this.stride = STRIDE % size
    }
    return (this.hand + this.stride) % size
  }
}

function holds(entries: readonly Entry[], count: number, position: number): boolean {
  for (let i = 0; i < count; i++) if (entries[i]!.position === position) return true
  return false
}
