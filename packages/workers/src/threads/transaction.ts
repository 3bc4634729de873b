// How states change, with no lock. A thread reads states, works out new ones, writes those to spare
// rows, and swaps the heads over to them. If a head has changed meanwhile, nothing happens, and the
// thread starts again. It writes to nothing that others can see except by compare-and-swap, so it can
// stop at any instruction, for a while or for good, and do no harm.
import { EXPIRED } from '@weirkit/core/internal/stores'
import { Entry, NO_SLOT } from './entry.js'
import { HOLDING_TAG, PENDING, pointerTo, rowOf, TAG_MASK } from './heads.js'
import type { Table } from './table.js'

export class Transaction {
  /** What has been loaded, in order. Those past `count` are left over from earlier calls. */
  readonly entries: Entry[] = [new Entry()]
  /** The highest rank of the keys that the last commit evicted. */
  evictedRank: number = EXPIRED
  /** After a failed commit: the slot of a holding, which must be freed before it can make way. */
  obstacle: number = NO_SLOT
  private count = 0
  /** The entries to write, by slot: where two changes meet, one then gets all its heads. */
  private readonly writes: Entry[] = []

  constructor(private readonly table: Table) {}

  begin(): void {
    this.count = 0
    this.evictedRank = EXPIRED
    this.obstacle = NO_SLOT
  }

  load(rule: number, key: string, holder: number): Entry {
    if (this.count === this.entries.length) this.entries.push(new Entry())
    const entry = this.entries[this.count++]!
    this.table.load(rule, key, holder, entry)
    return entry
  }

  /** Whether the states that were loaded are whole, and still the latest. */
  isCurrent(): boolean {
    for (let i = 0; i < this.count; i++) {
      const entry = this.entries[i]!
      if (entry.found && !this.table.heads.isStill(entry.slot, entry.version)) return false
    }
    return true
  }

  /** Saves all the entries, or none if another thread got in first. */
  commit(now: number): boolean {
    const { entries, count } = this
    let changed = false
    for (let i = 0; i < count; i++) {
      const entry = entries[i]!
      if (entry.expiresAt === 0) entry.clear()
      changed ||= entry.found ? !this.table.rows.hasState(rowOf(entry.pointer), entry) : entry.expiresAt !== 0
    }
    // So threads that refuse a flood from one key don't keep sending each other back to the start.
    if (!changed) return this.isCurrent()
    if (count === 1 && entries[0]!.found) return this.swapOne(entries[0]!)
    return this.placeNewKeys(now) && this.swapSeveral(this.sortWrites())
  }

  /** Lock-free: it fails only because another thread's swap succeeded. */
  private swapOne(entry: Entry): boolean {
    const { heads, rows, spares } = this.table
    spares.borrow(entry)
    rows.write(entry.spare, entry)
    const swapped = heads.swap(entry.slot, entry.pointer, entry.version, pointerTo(entry.spare, entry.tag))
    spares.repay(entry, swapped)
    return swapped
  }

  /** Marks each head pending, commits them all in one word, then takes the marks off. It never waits. */
  private swapSeveral(count: number): boolean {
    const { heads, rows, spares, outcomes } = this.table
    const { writes } = this
    for (let i = 0; i < count; i++) {
      const entry = writes[i]!
      spares.borrow(entry)
      rows.write(entry.spare, entry)
      rows.setPending(entry.spare, writes[0]!.cell, entry.pointer)
    }

    const leader = writes[0]!.cell
    const ticket = outcomes.open(leader)
    let marked = 0
    for (; marked < count; marked++) {
      const { slot, pointer, version, spare, tag } = writes[marked]!
      if (!heads.swap(slot, pointer, version, pointerTo(spare, tag) | PENDING)) break
    }
    const committed = marked === count && this.passGuards(count) && outcomes.commit(leader, ticket)

    for (let i = 0; i < marked; i++) {
      const { slot, pointer, version, spare, tag } = writes[i]!
      const next = pointerTo(spare, tag)
      // If this fails, another thread has done it for us.
      heads.swap(slot, next | PENDING, version + 1, committed ? next : pointer)
    }
    // Only now, when no head can lead anyone to the outcome, may the leader's cell be used again.
    for (let i = 0; i < count; i++) spares.repay(writes[i]!, committed)
    return committed
  }

  /**
   * A rival that adds the same key either read the guard before this, and then one of us fails here,
   * or reads it after, and then its search meets our pending head.
   */
  private passGuards(count: number): boolean {
    let passed: Entry | undefined
    for (let i = 0; i < count; i++) {
      const entry = this.writes[i]!
      const { found, set, guard } = entry
      if (found || (passed?.set === set && passed.guard === guard)) continue
      if (Atomics.compareExchange(this.table.guards, set, guard, guard + 1) !== guard) return false
      passed = entry
    }
    return true
  }

  private placeNewKeys(now: number): boolean {
    const { entries, count } = this
    for (let i = 0; i < count; i++) {
      const entry = entries[i]!
      if (entry.found || entry.expiresAt === 0) continue
      const rank = this.table.place(entry, now, entries, count)
      if (rank !== EXPIRED && entry.slot !== NO_SLOT && (entry.pointer & TAG_MASK) === HOLDING_TAG) {
        this.obstacle = entry.slot
        return false
      }
      this.evictedRank = Math.max(this.evictedRank, rank)
    }
    return true
  }

  private sortWrites(): number {
    const { entries, writes } = this
    let count = 0
    for (let i = 0; i < this.count; i++) {
      const entry = entries[i]!
      if (entry.slot === NO_SLOT) continue
      let place = count++
      for (; place > 0 && writes[place - 1]!.slot > entry.slot; place--) writes[place] = writes[place - 1]!
      writes[place] = entry
    }
    return count
  }
}
