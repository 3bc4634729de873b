import { evictionRank } from '../engine/eviction.js'
import { State } from '../engine/state.js'
import { hashKey, randomSeed } from './hash.js'
import { PAGE_BITS, PAGE_ROWS, Page, ROW_MASK } from './page.js'
import { MOST_CACHED_POSITIONS, PositionCache } from './position-cache.js'

export const NO_POSITION = -1

const LEAST_CHAINS = 256

/** A copy of one key's state, with what the table needs to write it back. */
export class Entry extends State {
  key = ''
  hash = 0
  position: number = NO_POSITION
}

/** V8 makes a substring of 13 characters or more a view, which would keep a whole header or body alive. */
function ownCopy(key: string): string {
  return key.length < 13 ? key : [key[0], key.slice(1)].join('')
}

/**
 * A hash table of states in typed arrays, its keys packed into positions 0 to `size` − 1.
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
  /** The first position of each hash chain. */
  private chains = new Int32Array(LEAST_CHAINS).fill(NO_POSITION)
  /** Only while the table is small. */
  private cache: PositionCache | undefined = new PositionCache()
  private readonly moving = new State()

  /** The position of a key, or `NO_POSITION`. */
  find(rule: number, key: string): number {
    return this.cache?.get(rule, key) ?? this.search(rule, key)
  }

  /** Fills `entry` with the state of a key, or with a blank one. */
  load(rule: number, key: string, entry: Entry): void {
    entry.position = this.find(rule, key)
    if (entry.position !== NO_POSITION) {
      this.pageOf(entry.position).read(entry.position & ROW_MASK, entry)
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
    let position = this.chains[hash & (this.chains.length - 1)]!
    while (position !== NO_POSITION) {
      const page = this.pageOf(position)
      const row = position & ROW_MASK
      if (page.hash(row) === hash && page.keys[row] === key) {
        this.cache?.add(rule, page.keys[row]!, position)
        return position
      }
      position = page.next(row)
    }
    return NO_POSITION
  }

  clear(): void {
    this.size = 0
    this.pages.length = 0
    this.rechain(LEAST_CHAINS)
  }

  /** Writes back an entry that has a position. */
  update(entry: Entry): void {
    this.pageOf(entry.position).write(entry.position & ROW_MASK, entry)
  }

  /** Adds a new entry in a position of its own. */
  append(entry: Entry): void {
    if (this.size === this.chains.length) this.rechain(this.size * 2)
    if (this.size === this.pages.length * PAGE_ROWS) this.pages.push(new Page())
    entry.position = this.size++
    this.place(entry.position, ownCopy(entry.key), entry.hash, entry)
  }

  /** Adds a new entry in place of another key. No other key moves. */
  replace(position: number, entry: Entry): void {
    this.unlink(position)
    entry.position = position
    this.place(position, ownCopy(entry.key), entry.hash, entry)
  }

  /** Drops a key, and moves the last one into its position. */
  remove(position: number): void {
    const { moving } = this
    const last = this.size - 1
    const page = this.pageOf(last)
    const row = last & ROW_MASK
    this.unlink(position)
    if (position !== last) {
      this.unlink(last)
      page.read(row, moving)
      moving.expiresAt = page.expiresAt(row)
      this.place(position, page.keys[row]!, page.hash(row), moving)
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

  expiresAt(position: number): number {
    return this.pageOf(position).expiresAt(position & ROW_MASK)
  }

  rank(position: number, now: number): number {
    const page = this.pageOf(position)
    const row = position & ROW_MASK
    return evictionRank(page.evictionPriority(row), page.expiresAt(row), page.bannedUntil(row), now)
  }

  pageOf(position: number): Page {
    return this.pages[position >> PAGE_BITS]!
  }

  private place(position: number, key: string, hash: number, state: State): void {
    const page = this.pageOf(position)
    page.setKey(position & ROW_MASK, key, hash)
    page.write(position & ROW_MASK, state)
    this.link(position)
  }

  private link(position: number): void {
    const page = this.pageOf(position)
    const chain = page.hash(position & ROW_MASK) & (this.chains.length - 1)
    page.setNext(position & ROW_MASK, this.chains[chain]!)
    this.chains[chain] = position
  }

  private unlink(position: number): void {
    const page = this.pageOf(position)
    this.cache?.drop(page.keys[position & ROW_MASK]!, position)
    const chain = page.hash(position & ROW_MASK) & (this.chains.length - 1)
    const next = page.next(position & ROW_MASK)
    let before = this.chains[chain]!
    if (before === position) {
      this.chains[chain] = next
      return
    }
    while (this.nextOf(before) !== position) before = this.nextOf(before)
    this.pageOf(before).setNext(before & ROW_MASK, next)
  }

  private nextOf(position: number): number {
    return this.pageOf(position).next(position & ROW_MASK)
  }

  private rechain(length: number): void {
    this.cache = length <= MOST_CACHED_POSITIONS ? new PositionCache() : undefined
    this.chains = new Int32Array(length).fill(NO_POSITION)
    for (let position = 0; position < this.size; position++) this.link(position)
  }
}
