// How threads change the table without locks. A thread copies the rows it needs, changes the copies,
// writes them to spare rows, and swaps the heads over to those. If another thread has changed one of the
// heads meanwhile, the commit fails with no effect, and the caller starts again. Everything that other
// threads can see changes by compare-and-swap, so a thread can be paused or terminated at any
// instruction without corrupting the table or blocking the others.
import { EXPIRED } from '@weirkit/core/internal'
import { Entry, NO_POSITION } from './entry.js'
import { LEASE_TAG, PENDING, pointerTo, rowOf, TAG_MASK } from './heads.js'
import type { Table } from './table.js'

export class Transaction {
  /** What has been loaded, in order. Those past `count` are left over from earlier calls. */
  readonly entries: Entry[] = [new Entry()]
  /** The highest rank of the keys that the last commit evicted. */
  evictedRank: number = EXPIRED
  /** Set if a commit failed because a new key needs this position, and the lease there must be freed first. */
  blockingLease: number = NO_POSITION
  private count = 0
  /** The entries to write, sorted by position, so that of two competing transactions one gets all its heads. */
  private readonly writes: Entry[] = []

  constructor(private readonly table: Table) {}

  begin(): void {
    this.count = 0
    this.evictedRank = EXPIRED
    this.blockingLease = NO_POSITION
  }

  load(rule: number, key: string, holder: number): Entry {
    if (this.count === this.entries.length) this.entries.push(new Entry())
    const entry = this.entries[this.count++]!
    this.table.load(rule, key, holder, entry)
    return entry
  }

  /** Whether none of the loaded rows has been replaced, which also means that no read was torn. */
  isCurrent(): boolean {
    for (let i = 0; i < this.count; i++) {
      const entry = this.entries[i]!
      if (entry.found && !this.table.heads.hasVersion(entry.position, entry.version)) return false
    }
    return true
  }

  /** Saves all the entries and returns true, or saves none if another thread changed one of them first. */
  commit(now: number): boolean {
    const { entries, count } = this
    let changed = false
    for (let i = 0; i < count; i++) {
      const entry = entries[i]!
      if (entry.expiresAt === 0) entry.clear()
      changed ||= entry.found ? !this.table.rows.matches(rowOf(entry.pointer), entry) : entry.expiresAt !== 0
    }
    // Writing nothing here keeps threads that all refuse one flooding key from failing each other's commits.
    if (!changed) return this.isCurrent()
    if (count === 1 && entries[0]!.found) return this.commitOne(entries[0]!)
    return this.placeNewKeys(now) && this.commitSeveral(this.sortWrites())
  }

  /** One row needs only one swap. It fails only if another thread's succeeded, so some thread always advances. */
  private commitOne(entry: Entry): boolean {
    const { heads, rows, spares } = this.table
    spares.borrow(entry)
    rows.write(entry.spareRow, entry)
    const swapped = heads.swap(
      entry.position,
      entry.pointer,
      entry.version,
      pointerTo(entry.spareRow, entry.tag),
    )
    spares.giveBack(entry, swapped)
    return swapped
  }

  /**
   * Points each head at its new row with a pending mark, commits them all at once by the status word, and
   * then takes the marks off. It never waits for another thread.
   */
  private commitSeveral(count: number): boolean {
    const { heads, rows, spares, statuses } = this.table
    const { writes } = this
    for (let i = 0; i < count; i++) {
      const entry = writes[i]!
      spares.borrow(entry)
      rows.write(entry.spareRow, entry)
      rows.setPending(entry.spareRow, writes[0]!.spareCell, entry.pointer)
    }

    const statusCell = writes[0]!.spareCell
    const opened = statuses.open(statusCell)
    let marked = 0
    for (; marked < count; marked++) {
      const { position, pointer, version, spareRow, tag } = writes[marked]!
      if (!heads.swap(position, pointer, version, pointerTo(spareRow, tag) | PENDING)) break
    }
    const committed = marked === count && this.claimInserts(count) && statuses.commit(statusCell, opened)

    for (let i = 0; i < marked; i++) {
      const { position, pointer, version, spareRow, tag } = writes[i]!
      const next = pointerTo(spareRow, tag)
      // This swap fails only if another thread has already cleared the mark, with the same result.
      heads.swap(position, next | PENDING, version + 1, committed ? next : pointer)
    }
    // The cells go back last, because the status word must not be reused while a pending row names it.
    for (let i = 0; i < count; i++) spares.giveBack(writes[i]!, committed)
    return committed
  }

  /**
   * Raises the insert version of each set that gets a new key, and fails if it has changed since the
   * search. Another thread that is inserting the same key either read the version before this, and then
   * one of the two fails here, or reads it afterwards, and then its search finds this pending row.
   */
  private claimInserts(count: number): boolean {
    let claimed: Entry | undefined
    for (let i = 0; i < count; i++) {
      const entry = this.writes[i]!
      const { found, set, insertVersion } = entry
      if (found || (claimed?.set === set && claimed.insertVersion === insertVersion)) continue
      if (
        Atomics.compareExchange(this.table.insertVersions, set, insertVersion, insertVersion + 1) !==
        insertVersion
      )
        return false
      claimed = entry
    }
    return true
  }

  private placeNewKeys(now: number): boolean {
    const { entries, count } = this
    for (let i = 0; i < count; i++) {
      const entry = entries[i]!
      if (entry.found || entry.expiresAt === 0) continue
      const rank = this.table.choosePosition(entry, now, entries, count)
      if (rank !== EXPIRED && entry.position !== NO_POSITION && (entry.pointer & TAG_MASK) === LEASE_TAG) {
        this.blockingLease = entry.position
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
      if (entry.position === NO_POSITION) continue
      let index = count++
      for (; index > 0 && writes[index - 1]!.position > entry.position; index--)
        writes[index] = writes[index - 1]!
      writes[index] = entry
    }
    return count
  }
}
