import { digestOf, EXHAUSTED, EXPIRED, hashKey } from '@weirkit/core/internal'
import { type Entry, NO_HOLDER, NO_POSITION } from './entry.js'
import { EMPTY, Heads, LEASE_TAG, PENDING, rowOf, TAG_MASK, tagOf } from './heads.js'
import { type Layout, SET_SIZE } from './layout.js'
import { MAX_KEY_UNITS, Rows } from './rows.js'
import { Spares } from './spares.js'
import { Statuses } from './statuses.js'

/** How many times to read a pending head before aborting its transaction. That takes some microseconds. */
const SPINS_BEFORE_ABORT = 1000

const SET_MASK = SET_SIZE - 1

/**
 * One thread's view of the shared hash table. A search starts at the position that the key's hash picks,
 * goes round that position's set, and ends at the first empty position. No position is ever emptied,
 * which would cut searches short: an expired key stays until a new one replaces it.
 */
export class Table {
  readonly heads: Heads
  readonly rows: Rows
  readonly spares: Spares
  readonly statuses: Statuses
  /** A number for each set, which goes up with every insert, so that two threads can't both add one key. */
  readonly insertVersions: Int32Array
  readonly positions: number
  private readonly seed: Int32Array
  private readonly lastHolder: Int32Array
  private readonly setsPerHash: number
  /** The eviction rank of the last key that this thread chose to replace. */
  private lastEvictedRank: number = EXPIRED

  constructor(layout: Layout) {
    this.positions = layout.sets * SET_SIZE
    this.heads = new Heads(layout.heads)
    this.rows = new Rows(layout.rows)
    this.spares = new Spares(layout.spareCells, layout.rowsTaken)
    this.statuses = new Statuses(layout.statuses)
    this.insertVersions = layout.insertVersions
    this.seed = layout.seed
    this.lastHolder = layout.lastHolder
    this.setsPerHash = layout.sets / 2 ** 32
  }

  /** A number for a limiter to mark its leases with, which no other limiter on this table has. */
  newHolder(): number {
    return (Atomics.add(this.lastHolder, 0, 1) & 0x3fff_ffff) + 1
  }

  /**
   * Fills `entry` with a key's state, or with `holder`'s lease on the key. It is blank if the table has
   * none. The read may be torn, which `Transaction` detects when it commits.
   */
  load(rule: number, key: string, holder: number, entry: Entry): void {
    entry.key = key.length <= MAX_KEY_UNITS ? key : digestOf(key)
    entry.holder = holder
    entry.hash = hashKey(this.seed, rule + holder, entry.key)
    entry.tag = holder === NO_HOLDER ? tagOf(entry.hash) : LEASE_TAG
    entry.set = ((entry.hash >>> 0) * this.setsPerHash) | 0
    entry.found = this.search(entry, false) || this.searchAgain(entry)
  }

  /**
   * Chooses the position for a key that was not found: the first that is empty or expired, or else the
   * one whose key ranks lowest. It leaves alone the first `count` of `others`, which are the rest of the
   * transaction. Returns the rank of the key that will be evicted.
   */
  choosePosition(entry: Entry, now: number, others: readonly Entry[], count: number): number {
    const { heads, lastEvictedRank } = this
    // Ranking a whole set takes microseconds, which is too slow in a flood of new keys. So in a full set
    // the search stops at a key that is as little used as the last one evicted.
    const lowEnough =
      lastEvictedRank !== EXPIRED && lastEvictedRank < EXHAUSTED && this.isFull(entry.set)
        ? lastEvictedRank
        : EXPIRED
    for (;;) {
      let best = Infinity
      entry.position = NO_POSITION
      for (let step = 0; step < SET_SIZE && best > lowEnough; step++) {
        const position = entry.set * SET_SIZE + ((entry.hash + step) & SET_MASK)
        const rank = this.rank(this.resolvedPointer(position), now)
        if (rank >= best || anyEntryAt(others, count, position)) continue
        best = rank
        entry.position = position
      }
      if (entry.position === NO_POSITION) return best
      this.lastEvictedRank = best
      entry.version = heads.version(entry.position)
      entry.pointer = heads.pointer(entry.position)
      if ((entry.pointer & PENDING) === 0 && this.rank(entry.pointer, now) <= best) return best
    }
  }

  /** A position's pointer, after any transaction that is pending on it has been finished or aborted. */
  resolvedPointer(position: number): number {
    for (;;) {
      const pointer = this.heads.pointer(position)
      if ((pointer & PENDING) === 0) return pointer
      this.resolvePending(position)
    }
  }

  private isFull(set: number): boolean {
    for (let offset = 0; offset < SET_SIZE; offset++)
      if (this.heads.pointer(set * SET_SIZE + offset) === EMPTY) return false
    return true
  }

  private rank(pointer: number, now: number): number {
    return pointer === EMPTY ? EXPIRED : this.rows.rank(rowOf(pointer), now)
  }

  /**
   * Reads the key's row into `entry`, and returns whether there is one. Unless it is `thorough`, a search
   * passes over heads that are changing, so it is quick but may miss the key.
   */
  private search(entry: Entry, thorough: boolean): boolean {
    const { heads, rows } = this
    const { hash, tag } = entry
    const first = entry.set * SET_SIZE
    for (let step = 0; step < SET_SIZE; step++) {
      const position = first + ((hash + step) & SET_MASK)
      const firstRead = thorough ? this.resolvedPointer(position) : heads.pointer(position)
      if (firstRead === EMPTY) return false
      if ((firstRead & TAG_MASK) !== tag) continue

      const version = heads.version(position)
      const pointer = heads.pointer(position)
      const row = rowOf(pointer)
      if ((pointer & (PENDING | TAG_MASK)) === tag && rows.hasKey(row, entry)) {
        rows.read(row, entry)
        entry.position = position
        entry.pointer = pointer
        entry.version = version
        return true
      }
      if (thorough && (pointer !== firstRead || !heads.hasVersion(position, version))) step--
    }
    return false
  }

  /** Makes sure of a miss, and notes the set's insert version first, in case the key is then inserted. */
  private searchAgain(entry: Entry): boolean {
    entry.insertVersion = Atomics.load(this.insertVersions, entry.set)
    if (this.search(entry, true)) return true
    entry.clear()
    entry.position = NO_POSITION
    return false
  }

  /**
   * Clears another thread's pending mark, if that thread doesn't do so at once. The new row stays if its
   * transaction had committed. Otherwise the transaction is aborted and the old row comes back. This is
   * safe whether the other thread is dead or only slow, so nobody ever has to wait for it.
   */
  private resolvePending(position: number): void {
    const { heads, rows } = this
    const version = heads.version(position)
    const pointer = heads.pointer(position)
    if ((pointer & PENDING) === 0) return
    const row = rowOf(pointer)
    const statusCell = rows.statusCell(row)
    const replacedPointer = rows.replacedPointer(row)
    for (let spins = 0; spins < SPINS_BEFORE_ABORT; spins++) if (heads.version(position) !== version) return
    const committed = this.statuses.abortUnlessCommitted(statusCell)
    heads.swap(position, pointer, version, committed ? pointer & ~PENDING : replacedPointer)
  }
}

function anyEntryAt(entries: readonly Entry[], count: number, position: number): boolean {
  for (let i = 0; i < count; i++) if (entries[i]!.position === position) return true
  return false
}
