import { DAY_MS, parseTime, TIME_RANGE_MS } from './times.js'

/** The length of `10/Oct/2025:13:55:36 -0700`, and where the time of day is in it. */
const USUAL_LENGTH = 26
const CLOCK_START = 12
const CLOCK_END = 20
const COLON = 0x3a

// The last time that was parsed in full, and the start of its day.
const previous = Buffer.alloc(USUAL_LENGTH)
let previousMidnight = Number.NaN

/**
 * The time of a common line as epoch ms, or `NaN`. Parsing one takes longer than all the rest of its line,
 * so where the date and the offset are those of the line before, only the time of day is read.
 */
export function commonTimeIn(bytes: Buffer, start: number, end: number): number {
  const clockMs = end - start === USUAL_LENGTH ? clockAt(bytes, start + CLOCK_START) : Number.NaN
  if (previousMidnight + clockMs >= 0 && isSameDay(bytes, start)) return previousMidnight + clockMs
  const at = parseTime(bytes.toString('latin1', start, end))
  if (at - clockMs + DAY_MS < TIME_RANGE_MS) {
    bytes.copy(previous, 0, start, end)
    previousMidnight = at - clockMs
  }
  return at
}

function isSameDay(bytes: Buffer, start: number): boolean {
  for (let i = 0; i < CLOCK_START; i++) if (bytes[start + i] !== previous[i]) return false
  for (let i = CLOCK_END; i < USUAL_LENGTH; i++) if (bytes[start + i] !== previous[i]) return false
  return true
}

/** `hh:mm:ss` as ms since midnight, or `NaN`. */
function clockAt(bytes: Buffer, at: number): number {
  const hours = digitsAt(bytes, at, 2)
  const minutes = digitsAt(bytes, at + 3, 2)
  const seconds = digitsAt(bytes, at + 6, 2)
  const isValid =
    hours < 24 && minutes < 60 && seconds < 60 && bytes[at + 2] === COLON && bytes[at + 5] === COLON
  return isValid ? ((hours * 60 + minutes) * 60 + seconds) * 1000 : Number.NaN
}

/** The number that `count` decimal digits spell, or `NaN` if they are not all digits. */
export function digitsAt(bytes: Buffer, at: number, count: number): number {
  let value = 0
  for (let i = at; i < at + count; i++) {
    const digit = bytes[i]! - 0x30
    if (!(digit >= 0 && digit <= 9)) return Number.NaN
    value = value * 10 + digit
  }
  return value
}
