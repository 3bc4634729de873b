import { evictionRank, type State } from '@weirkit/core/internal/stores'
import type { Entry } from './entry.js'
import { rowOf } from './heads.js'
import { ROW_BYTES } from './layout.js'

// A row is six doubles, eight 32-bit words, then its key.
const ROW_DOUBLES = ROW_BYTES / 8
const AT = 0
const USED = 1
const CARRY = 2
const LIMIT = 3
const EXPIRES_AT = 4
const BANNED_UNTIL = 5

const ROW_WORDS = ROW_BYTES / 4
const PRESSURE = 12
const EPOCH = 13
const STRIKES = 14
const HASH = 15
const HOLDER = 16
const KEY_LENGTH = 17
const LEADER = 18
const REPLACES = 19

const ROW_UNITS = ROW_BYTES / 2
const KEY = 40

/** The longest key that fits a row, in UTF-16 code units. */
export const KEY_UNITS: number = ROW_UNITS - KEY

/**
 * Keys and their states. Only a spare row is ever written, so a row is whole for as long as a head
 * points at it. After that it may be anybody's spare: what was read counts only if the head is unchanged.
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

  /** Equal keys with equal hashes are under the same rule: see `hashKey`. */
  hasKey(row: number, { key, hash, holder }: Entry): boolean {
    const { words, units } = this
    const word = row * ROW_WORDS
    if (words[word + HASH] !== hash || words[word + HOLDER] !== holder) return false
    if (words[word + KEY_LENGTH] !== key.length) return false
    const start = row * ROW_UNITS + KEY
    for (let i = 0; i < key.length; i++) if (units[start + i] !== key.charCodeAt(i)) return false
    return true
  }

  hasState(row: number, state: State): boolean {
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
      this.floats[word + PRESSURE] === Math.fround(state.evictionPriority) &&
      words[word + EPOCH] === state.generation &&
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

  rank(row: number, now: number): number {
    const { doubles } = this
    const base = row * ROW_DOUBLES
    const evictionPriority = this.floats[row * ROW_WORDS + PRESSURE]!
    return evictionRank(evictionPriority, doubles[base + EXPIRES_AT]!, doubles[base + BANNED_UNTIL]!, now)
  }

  read(row: number, state: State): void {
    const { doubles, words } = this
    const base = row * ROW_DOUBLES
    const word = row * ROW_WORDS
    state.at = doubles[base + AT]!
    state.used = doubles[base + USED]!
    state.carry = doubles[base + CARRY]!
    state.limit = doubles[base + LIMIT]!
    state.expiresAt = doubles[base + EXPIRES_AT]!
    state.bannedUntil = doubles[base + BANNED_UNTIL]!
    state.evictionPriority = this.floats[word + PRESSURE]!
    state.generation = words[word + EPOCH]!
    state.strikes = words[word + STRIKES]!
  }

  write(row: number, entry: Entry): void {
    const { doubles, words, units } = this
    const { key } = entry
    const base = row * ROW_DOUBLES
    const word = row * ROW_WORDS
    doubles[base + AT] = entry.at
    doubles[base + USED] = entry.used
    doubles[base + CARRY] = entry.carry
    doubles[base + LIMIT] = entry.limit
    doubles[base + EXPIRES_AT] = entry.expiresAt
    doubles[base + BANNED_UNTIL] = entry.bannedUntil
    this.floats[word + PRESSURE] = entry.evictionPriority
    words[word + EPOCH] = entry.generation
    words[word + STRIKES] = entry.strikes
    words[word + HASH] = entry.hash
    words[word + HOLDER] = entry.holder
    words[word + KEY_LENGTH] = key.length
    if (entry.found) {
      // Faster than reading the string again. If the old row is torn, this one will never be used.
      const distance = (rowOf(entry.pointer) - row) * ROW_WORDS
      const end = word + ((KEY + key.length + 1) >> 1)
      for (let i = word + KEY / 2; i < end; i++) words[i] = words[i + distance]!
    } else {
      const start = row * ROW_UNITS + KEY
      for (let i = 0; i < key.length; i++) units[start + i] = key.charCodeAt(i)
    }
  }

  /** Tells whoever finds this row pending where to learn the outcome, and which pointer to put back. */
  setPending(row: number, leader: number, replaces: number): void {
    this.words[row * ROW_WORDS + LEADER] = leader
    this.words[row * ROW_WORDS + REPLACES] = replaces
  }

  leader(row: number): number {
    return this.words[row * ROW_WORDS + LEADER]!
  }

  replaces(row: number): number {
    return this.words[row * ROW_WORDS + REPLACES]!
  }
}
