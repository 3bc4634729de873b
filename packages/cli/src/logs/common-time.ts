import { DAY_MS } from '@weirkit/core/internal'
import type { Line } from './lines.js'
import { parseTime, TIME_RANGE_MS } from './times.js'

/** The length of `10/Oct/2025:13:55:36 -0700`. */
export const STAMP_BYTES = 26
const CLOCK_AT = 12
const OFFSET_AT = 20
const COLON = 0x3a
const DAY_BITS = 10

/** Reads the common log's times. It remembers the days it has met, which leaves six digits to read. */
export class CommonTime {
  /** For each day, the five words that spell it and its offset. */
  private readonly spellings = new Int32Array(5 << DAY_BITS)
  private readonly midnights = new Float64Array(1 << DAY_BITS).fill(Number.NaN)

  /** Epoch ms, or `NaN`. */
  read({ bytes, view }: Line, start: number, end: number): number {
    const clockMs = end - start === STAMP_BYTES ? readClock(bytes, start + CLOCK_AT) : -1
    if (clockMs < 0) return parseTime(bytes.toString('latin1', start, end))

    const { spellings, midnights } = this
    const day = view.getInt32(start, true)
    const month = view.getInt32(start + 4, true)
    const year = view.getInt32(start + 8, true)
    const hours = view.getInt32(start + OFFSET_AT, true)
    const minutes = view.getInt16(start + OFFSET_AT + 4, true)
    const slot = Math.imul(day ^ Math.imul(month + hours, 31) ^ (year >> 4), 0x9e3779b1) >>> (32 - DAY_BITS)
    const at = slot * 5
    const known =
      spellings[at] === day &&
      spellings[at + 1] === month &&
      spellings[at + 2] === year &&
      spellings[at + 3] === hours &&
      spellings[at + 4] === minutes
    if (known && midnights[slot]! >= 0) return midnights[slot]! + clockMs

    const time = parseTime(bytes.toString('latin1', start, end))
    spellings.set([day, month, year, hours, minutes], at)
    // The last day in range is so only in part.
    midnights[slot] = time + DAY_MS < TIME_RANGE_MS ? time - clockMs : Number.NaN
    return time
  }
}

/** The ms since midnight of `hh:mm:ss`, or less than 0. */
function readClock(bytes: Buffer, at: number): number {
  const hours = twoDigits(bytes, at)
  const minutes = twoDigits(bytes, at + 3)
  const seconds = twoDigits(bytes, at + 6)
  if (hours > 23 || minutes > 59 || seconds > 59 || bytes[at + 2] !== COLON || bytes[at + 5] !== COLON)
    return -1
  return ((hours * 60 + minutes) * 60 + seconds) * 1000
}

/** 100 if they are not digits. */
function twoDigits(bytes: Buffer, at: number): number {
  const tens = bytes[at]! ^ 0x30
  const ones = bytes[at + 1]! ^ 0x30
  return tens > 9 || ones > 9 ? 100 : tens * 10 + ones
}
