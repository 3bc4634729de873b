import { evictionRank } from '../../engine/eviction.js'
import { State } from '../../engine/state.js'
import { hashKey, randomSeed } from './hash.js'
import { PAGE_BITS, PAGE_ROWS, Page, ROW_MASK } from './page.js'
import { MOST_CACHED_SLOTS, SlotCache } from './slot-cache.js'

export const NO_SLOT = -1

const LEAST_CHAINS = 256

/** A copy of one key's state, with what the table needs to write it back. */
export class Entry extends State {
  key = ''
  hash = 0
  slot: number = NO_SLOT
}

/** V8 makes a substring of 13 characters or more a view, which would keep a whole header or body alive. */
function ownCopy(key: string): string {
  return key.length < 13 ? key : [key[0], key.slice(1)].join('')
}

/**
 * A hash table of states in typed arrays, its keys packed into slots 0 to `size` − 1.
 *
 * A `Map` of a million keys would take as much room again as the states, and would stall the event
 * loop each time it rehashed, which under a flood of new keys is often.
 */
export class Table {
  size = 0
  private readonly pages: Page[] = []
  /** Made by the first search, because some runtimes have no random values at start-up. */
  private seed: Int32Array | undefined = undefined
  /** The hash of the key that was last searched for, which adding that key needs again. */
  private lastHash = 0
  /** The first slot of each hash chain. */
  private chains = new Int32Array(LEAST_CHAINS).fill(NO_SLOT)
  /** Only while the table is small. */
  private cache: SlotCache | undefined = new SlotCache()
  private readonly moving = new State()

  /** The slot of a key, or `NO_SLOT`. */
  find(rule: number, key: string): number {
    return this.cache?.get(rule, key) ?? this.search(rule, key)
  }

  /** Fills `entry` with the state of a key, or with a blank one. */
  load(rule: number, key: string, entry: Entry): void {
    entry.slot = this.find(rule, key)
    if (entry.slot !== NO_SLOT) {
      this.pageOf(entry.slot).read(entry.slot & ROW_MASK, entry)
      return
    }
    entry.clear()
    entry.key = key
    entry.hash = this.lastHash
  }

  private search(rule: number, key: string): number {
    this.seed ??= randomSeed()
    const hash = hashKey(this.seed, rule, key)
    this.lastHash = hash
    let slot = this.chains[hash & (this.chains.length - 1)]!
    while (slot !== NO_SLOT) {
      const page = this.pageOf(slot)
      const row = slot & ROW_MASK
      if (page.hash(row) === hash && page.keys[row] === key) {
        this.cache?.add(rule, page.keys[row]!, slot)
        return slot
      }
      slot = page.next(row)
    }
    return NO_SLOT
  }

  clear(): void {
    this.size = 0
    this.pages.length = 0
    this.rechain(LEAST_CHAINS)
  }

  /** Writes back an entry that has a slot. */
  update(entry: Entry): void {
    this.pageOf(entry.slot).write(entry.slot & ROW_MASK, entry)
  }

  /** Adds a new entry in a slot of its own. */
  append(entry: Entry): void {
    if (this.size === this.chains.length) this.rechain(this.size * 2)
    if (this.size === this.pages.length * PAGE_ROWS) this.pages.push(new Page())
    entry.slot = this.size++
    this.place(entry.slot, ownCopy(entry.key), entry.hash, entry)
  }

  /** Adds a new entry in place of another key. No other key moves. */
  replace(slot: number, entry: Entry): void {
    this.unlink(slot)
    entry.slot = slot
    this.place(slot, ownCopy(entry.key), entry.hash, entry)
  }

  /** Drops a key, and moves the last one into its slot. */
  remove(slot: number): void {
    const { moving } = this
    const last = this.size - 1
    const page = this.pageOf(last)
    const row = last & ROW_MASK
    this.unlink(slot)
    if (slot !== last) {
      this.unlink(last)
      page.read(row, moving)
      moving.expiresAt = page.expiresAt(row)
      this.place(slot, page.keys[row]!, page.hash(row), moving)
    }
    moving.clear()
    page.write(row, moving)
    page.setKey(row, '', 0)

    this.size = last
    // Half a page of slack, so a size that hovers at a page's edge doesn't allocate each time.
    if (last < (this.pages.length - 1.5) * PAGE_ROWS) this.pages.pop()
    if (this.chains.length > LEAST_CHAINS && last < this.chains.length / 8)
      this.rechain(this.chains.length / 4)
  }

  expiresAt(slot: number): number {
    return this.pageOf(slot).expiresAt(slot & ROW_MASK)
  }

  rank(slot: number, now: number): number {
    const page = this.pageOf(slot)
    const row = slot & ROW_MASK
    return evictionRank(page.evictionPriority(row), page.expiresAt(row), page.bannedUntil(row), now)
  }

  pageOf(slot: number): Page {
    return this.pages[slot >> PAGE_BITS]!
  }

  private place(slot: number, key: string, hash: number, state: State): void {
    const page = this.pageOf(slot)
    page.setKey(slot & ROW_MASK, key, hash)
    page.write(slot & ROW_MASK, state)
    this.link(slot)
  }

  private link(slot: number): void {
    const page = this.pageOf(slot)
    const chain = page.hash(slot & ROW_MASK) & (this.chains.length - 1)
    page.setNext(slot & ROW_MASK, this.chains[chain]!)
    this.chains[chain] = slot
  }

  private unlink(slot: number): void {
    const page = this.pageOf(slot)
    this.cache?.drop(page.keys[slot & ROW_MASK]!, slot)
    const chain = page.hash(slot & ROW_MASK) & (this.chains.length - 1)
    const next = page.next(slot & ROW_MASK)
    let before = this.chains[chain]!
    if (before === slot) {
      this.chains[chain] = next
      return
    }
    while (this.nextOf(before) !== slot) before = this.nextOf(before)
    this.pageOf(before).setNext(before & ROW_MASK, next)
  }

  private nextOf(slot: number): number {
    return this.pageOf(slot).next(slot & ROW_MASK)
  }

  private rechain(length: number): void {
    this.cache = length <= MOST_CACHED_SLOTS ? new SlotCache() : undefined
    this.chains = new Int32Array(length).fill(NO_SLOT)
    for (let slot = 0; slot < this.size; slot++) this.link(slot)
  }
}
