import { evictionRank } from '@weirkit/core/internal'
import { type Entry, NO_HOLDER } from './entry.js'
import { rowOf } from './heads.js'
import { ROW_BYTES } from './layout.js'

// A row is six doubles, then eight 32-bit words, then its key in UTF-16 code units. Each constant below
// is an offset from the start of the row, in elements of its own size.
const ROW_DOUBLES = ROW_BYTES / 8
const AT = 0
const USED = 1
const CARRY = 2
const LIMIT = 3
const EXPIRES_AT = 4
const BANNED_UNTIL = 5

const ROW_WORDS = ROW_BYTES / 4
const EVICTION_PRIORITY = 12
const GENERATION = 13
const STRIKES = 14
const HASH = 15
const HOLDER = 16
const KEY_LENGTH = 17
const STATUS_CELL = 18
const REPLACED_POINTER = 19

// A lease has no use for most of a key's state, so its row keeps its own fields at those offsets.
const LEASE_ENDS_AT = 0
const LEASE_GENERATION = 2
const LEASE_RULE = 3
const LEASE_ID = 13

const ROW_UNITS = ROW_BYTES / 2
const KEY = 40

/** The longest key that fits a row, in UTF-16 code units. */
export const MAX_KEY_UNITS: number = ROW_UNITS - KEY

/**
 * The rows of the table, each with a key and its state or lease. Threads write only to spare rows, so a
 * row doesn't change while a head points at it. Once it is replaced, another thread may overwrite it in
 * the middle of a read. Such a read is torn, so a reader must check afterwards that the head is unchanged.
 */
export class Rows {
  private readonly words: Int32Array
  private readonly floats: Float32Array
  private readonly units: Uint16Array

  constructor(private readonly doubles: Float64Array) {
    const { buffer, byteOffset, length } = doubles
    this.words = new Int32Array(buffer, byteOffset, length * 2)
    this.floats = new Float32Array(buffer, byteOffset, length * 2)
    this.units = new Uint16Array(buffer, byteOffset, length * 4)
  }

  /** The rule needs no comparing, because one key has a different hash under each rule: see `hashKey`. */
  hasKey(row: number, { key, hash, holder }: Entry): boolean {
    const { words, units } = this
    const word = row * ROW_WORDS
    if (words[word + HASH] !== hash || words[word + HOLDER] !== holder) return false
    if (words[word + KEY_LENGTH] !== key.length) return false
    const start = row * ROW_UNITS + KEY
    for (let i = 0; i < key.length; i++) if (units[start + i] !== key.charCodeAt(i)) return false
    return true
  }

  /** Whether the row already holds what `write` would put there. */
  matches(row: number, entry: Entry): boolean {
    return entry.holder === NO_HOLDER ? this.hasState(row, entry) : this.hasLease(row, entry)
  }

  private hasLease(row: number, lease: Entry): boolean {
    const { doubles } = this
    const base = row * ROW_DOUBLES
    // The rest of a lease is set when it starts, and so changes only with its id.
    return (
      doubles[base + USED] === lease.used &&
      doubles[base + LEASE_ENDS_AT] === lease.leaseEndsAt &&
      this.words[row * ROW_WORDS + LEASE_ID] === lease.leaseId
    )
  }

  private hasState(row: number, state: Entry): boolean {
    const { doubles, words } = this
    const base = row * ROW_DOUBLES
    const word = row * ROW_WORDS
    return (
      doubles[base + USED] === state.used &&
      doubles[base + AT] === state.at &&
      doubles[base + CARRY] === state.carry &&
      doubles[base + LIMIT] === state.limit &&
      doubles[base + EXPIRES_AT] === state.expiresAt &&
      doubles[base + BANNED_UNTIL] === state.bannedUntil &&
      this.floats[word + EVICTION_PRIORITY] === Math.fround(state.evictionPriority) &&
      words[word + GENERATION] === state.generation &&
      words[word + STRIKES] === state.strikes
    )
  }

  key(row: number): string {
    const start = row * ROW_UNITS + KEY
    return String.fromCharCode(
      ...this.units.subarray(start, start + this.words[row * ROW_WORDS + KEY_LENGTH]!),
    )
  }

  holder(row: number): number {
    return this.words[row * ROW_WORDS + HOLDER]!
  }

  /** How much a full table should want to keep the row. The lowest rank is evicted first. */
  rank(row: number, now: number): number {
    const { doubles } = this
    const base = row * ROW_DOUBLES
    const evictionPriority = this.floats[row * ROW_WORDS + EVICTION_PRIORITY]!
    return evictionRank(evictionPriority, doubles[base + EXPIRES_AT]!, doubles[base + BANNED_UNTIL]!, now)
  }

  read(row: number, entry: Entry): void {
    if (entry.holder === NO_HOLDER) this.readState(row, entry)
    else this.readLease(row, entry)
  }

  readLease(row: number, lease: Entry): void {
    const { doubles } = this
    const base = row * ROW_DOUBLES
    const word = row * ROW_WORDS
    lease.clear()
    lease.used = doubles[base + USED]!
    lease.expiresAt = doubles[base + EXPIRES_AT]!
    lease.evictionPriority = this.floats[word + EVICTION_PRIORITY]!
    lease.leaseEndsAt = doubles[base + LEASE_ENDS_AT]!
    lease.leaseGeneration = doubles[base + LEASE_GENERATION]!
    lease.leaseRule = doubles[base + LEASE_RULE]!
    lease.leaseId = this.words[word + LEASE_ID]!
  }

  private readState(row: number, state: Entry): void {
    const { doubles, words } = this
    const base = row * ROW_DOUBLES
    const word = row * ROW_WORDS
    state.at = doubles[base + AT]!
    state.used = doubles[base + USED]!
    state.carry = doubles[base + CARRY]!
    state.limit = doubles[base + LIMIT]!
    state.expiresAt = doubles[base + EXPIRES_AT]!
    state.bannedUntil = doubles[base + BANNED_UNTIL]!
    state.evictionPriority = this.floats[word + EVICTION_PRIORITY]!
    state.generation = words[word + GENERATION]!
    state.strikes = words[word + STRIKES]!
  }

  write(row: number, entry: Entry): void {
    const { doubles, words, units } = this
    const { key } = entry
    const base = row * ROW_DOUBLES
    const word = row * ROW_WORDS
    if (entry.holder === NO_HOLDER) {
      doubles[base + AT] = entry.at
      doubles[base + CARRY] = entry.carry
      doubles[base + LIMIT] = entry.limit
      words[word + GENERATION] = entry.generation
    } else {
      doubles[base + LEASE_ENDS_AT] = entry.leaseEndsAt
      doubles[base + LEASE_GENERATION] = entry.leaseGeneration
      doubles[base + LEASE_RULE] = entry.leaseRule
      words[word + LEASE_ID] = entry.leaseId
    }
    doubles[base + USED] = entry.used
    doubles[base + EXPIRES_AT] = entry.expiresAt
    doubles[base + BANNED_UNTIL] = entry.bannedUntil
    this.floats[word + EVICTION_PRIORITY] = entry.evictionPriority
    words[word + STRIKES] = entry.strikes
    words[word + HASH] = entry.hash
    words[word + HOLDER] = entry.holder
    words[word + KEY_LENGTH] = key.length
    if (entry.found) {
      // Copying the key from the old row is faster than reading the string. If that copy is torn, the
      // old row has been replaced, so the swap to this one will fail.
      const distance = (rowOf(entry.pointer) - row) * ROW_WORDS
      const end = word + ((KEY + key.length + 1) >> 1)
      for (let i = word + KEY / 2; i < end; i++) words[i] = words[i + distance]!
    } else {
      const start = row * ROW_UNITS + KEY
      for (let i = 0; i < key.length; i++) units[start + i] = key.charCodeAt(i)
    }
  }

  /**
   * Notes what another thread needs if it finds this row pending: which status word says whether the
   * transaction committed, and which pointer to put back if it didn't.
   */
  setPending(row: number, statusCell: number, replacedPointer: number): void {
    this.words[row * ROW_WORDS + STATUS_CELL] = statusCell
    this.words[row * ROW_WORDS + REPLACED_POINTER] = replacedPointer
  }

  statusCell(row: number): number {
    return this.words[row * ROW_WORDS + STATUS_CELL]!
  }

  replacedPointer(row: number): number {
    return this.words[row * ROW_WORDS + REPLACED_POINTER]!
  }
}
