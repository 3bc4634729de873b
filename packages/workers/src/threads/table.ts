import { digestOf, EXHAUSTED, EXPIRED, hashKey } from '@weirkit/core/internal/stores'
import { type Entry, NO_HOLDER, NO_SLOT } from './entry.js'
import { EMPTY, Heads, HOLDING_TAG, PENDING, rowOf, TAG_MASK, tagOf } from './heads.js'
import { type Layout, WAYS } from './layout.js'
import { Outcomes } from './outcomes.js'
import { KEY_UNITS, Rows } from './rows.js'
import { Spares } from './spares.js'

/** How often to look at a pending head before vetoing its change: some microseconds' worth. */
const PATIENCE = 1000

const WAY_MASK = WAYS - 1

/**
 * One thread's view of the shared hash table, and the ways to search it. A key's search starts at a
 * slot that its hash picks, goes round that slot's set, and ends at the first empty one. No slot is
 * ever emptied: an expired key stays until a new one takes its place.
 */
export class Table {
  readonly heads: Heads
  readonly rows: Rows
  readonly spares: Spares
  readonly outcomes: Outcomes
  /** One for each set. It goes up before any key is added, so two threads can't both add the same. */
  readonly guards: Int32Array
  readonly slots: number
  private readonly seed: Int32Array
  private readonly holders: Int32Array
  private readonly setsPerHash: number
  /** The rank of the key that last made way for one of this thread's. */
  private lastRank: number = EXPIRED

  constructor(layout: Layout) {
    this.slots = layout.sets * WAYS
    this.heads = new Heads(layout.heads)
    this.rows = new Rows(layout.rows)
    this.spares = new Spares(layout.spareCells, layout.rowsTaken)
    this.outcomes = new Outcomes(layout.outcomes)
    this.guards = layout.guards
    this.seed = layout.seed
    this.holders = layout.holders
    this.setsPerHash = layout.sets / 2 ** 32
  }

  /** A number for a holder of slots that no other has. */
  newHolder(): number {
    return (Atomics.add(this.holders, 0, 1) & 0x3fff_ffff) + 1
  }

  /** Fills `entry` with the state of a key, or with a blank one. It may be torn: `Transaction` finds out. */
  load(rule: number, key: string, holder: number, entry: Entry): void {
    entry.key = key.length <= KEY_UNITS ? key : digestOf(key)
    entry.holder = holder
    entry.hash = hashKey(this.seed, rule + holder, entry.key)
    entry.tag = holder === NO_HOLDER ? tagOf(entry.hash) : HOLDING_TAG
    entry.set = ((entry.hash >>> 0) * this.setsPerHash) | 0
    entry.found = this.search(entry, false) || this.searchAgain(entry)
  }

  /**
   * Picks the slot for a key that was not found: the first that is free, or else the one whose key
   * ranks lowest. It passes over the slots of `others`. Returns the rank of the key that must go.
   */
  place(entry: Entry, now: number, others: readonly Entry[], count: number): number {
    const { heads, lastRank } = this
    // In a flood, a key as little used as the last victim will do: reading 64 rows takes microseconds.
    const lowEnough =
      lastRank !== EXPIRED && lastRank < EXHAUSTED && this.isFull(entry.set) ? lastRank : EXPIRED
    for (;;) {
      let best = Infinity
      entry.slot = NO_SLOT
      for (let step = 0; step < WAYS && best > lowEnough; step++) {
        const slot = entry.set * WAYS + ((entry.hash + step) & WAY_MASK)
        const rank = this.rank(this.settledPointer(slot), now)
        if (rank >= best || holds(others, count, slot)) continue
        best = rank
        entry.slot = slot
      }
      if (entry.slot === NO_SLOT) return best
      this.lastRank = best
      entry.version = heads.version(entry.slot)
      entry.pointer = heads.pointer(entry.slot)
      if ((entry.pointer & PENDING) === 0 && this.rank(entry.pointer, now) <= best) return best
    }
  }

  /** A slot's pointer, once no change to it is pending. */
  settledPointer(slot: number): number {
    for (;;) {
      const pointer = this.heads.pointer(slot)
      if ((pointer & PENDING) === 0) return pointer
      this.settle(slot)
    }
  }

  private isFull(set: number): boolean {
    for (let way = 0; way < WAYS; way++) if (this.heads.pointer(set * WAYS + way) === EMPTY) return false
    return true
  }

  private rank(pointer: number, now: number): number {
    return pointer === EMPTY ? EXPIRED : this.rows.rank(rowOf(pointer), now)
  }

  /** A search that isn't `thorough` waits for no other key, and may miss one that is being changed. */
  private search(entry: Entry, thorough: boolean): boolean {
    const { heads, rows } = this
    const { hash, tag } = entry
    const first = entry.set * WAYS
    for (let step = 0; step < WAYS; step++) {
      const slot = first + ((hash + step) & WAY_MASK)
      const glimpse = thorough ? this.settledPointer(slot) : heads.pointer(slot)
      if (glimpse === EMPTY) return false
      if ((glimpse & TAG_MASK) !== tag) continue

      const version = heads.version(slot)
      const pointer = heads.pointer(slot)
      const row = rowOf(pointer)
      if ((pointer & (PENDING | TAG_MASK)) === tag && rows.hasKey(row, entry)) {
        rows.read(row, entry)
        entry.slot = slot
        entry.pointer = pointer
        entry.version = version
        return true
      }
      if (thorough && (pointer !== glimpse || !heads.isStill(slot, version))) step--
    }
    return false
  }

  private searchAgain(entry: Entry): boolean {
    entry.guard = Atomics.load(this.guards, entry.set)
    if (this.search(entry, true)) return true
    entry.clear()
    entry.slot = NO_SLOT
    return false
  }

  /**
   * Ends another thread's pending change to a slot, if that thread doesn't do so at once: completes
   * it if it was committed, and calls it off if not. Dead or only slow, the thread need not be asked.
   */
  private settle(slot: number): void {
    const { heads, rows } = this
    const version = heads.version(slot)
    const pointer = heads.pointer(slot)
    if ((pointer & PENDING) === 0) return
    const row = rowOf(pointer)
    const leader = rows.leader(row)
    const replaces = rows.replaces(row)
    for (let looks = 0; looks < PATIENCE; looks++) if (heads.version(slot) !== version) return
    const committed = this.outcomes.vetoUnlessCommitted(leader)
    heads.swap(slot, pointer, version, committed ? pointer & ~PENDING : replaces)
  }
}

function holds(entries: readonly Entry[], count: number, slot: number): boolean {
  for (let i = 0; i < count; i++) if (entries[i]!.slot === slot) return true
  return false
}
