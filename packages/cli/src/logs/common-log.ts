import { CommonTime, STAMP_BYTES } from './common-time.js'
import { type Flaw, NO_STATUS } from './entry.js'
import type { Line } from './lines.js'

const ESCAPE = 0x1b
const SPACE = 0x20
const QUOTE = 0x22
const COMMA = 0x2c
const DASH = 0x2d
const OPEN = 0x5b
const BACKSLASH = 0x5c
const CLOSE = 0x5d
const MAX_STAMP_BYTES = 40

/**
 * Finds the parts of a common or combined line, in place, and stands on them until the next:
 *
 *     [host] address ident user [time] "request" status size ["referer" "agent" ["forwarded"]]
 *
 * Only the address, the time and the request must be whole.
 */
export class CommonLine {
  at = 0
  status: number = NO_STATUS
  addressStart = 0
  addressEnd = 0
  stampStart = 0
  /** The request line: method, URL and protocol. */
  requestStart = 0
  requestEnd = 0
  /** Whether the address is one address, and the request has no escapes. */
  plain = true
  private readonly time = new CommonTime()

  scan(line: Line): Flaw | undefined {
    const { bytes, end } = line
    if (!this.findAddress(line)) return 'format'

    const { stampStart } = this
    let stampEnd = stampStart + STAMP_BYTES
    if (stampEnd >= end || bytes[stampEnd] !== CLOSE) {
      const last = Math.min(end, stampStart + MAX_STAMP_BYTES)
      for (stampEnd = stampStart; stampEnd < last && bytes[stampEnd] !== CLOSE; ) stampEnd++
      if (stampEnd === end) return 'cut'
    }
    this.at = this.time.read(line, stampStart, stampEnd)
    if (Number.isNaN(this.at)) return 'time'

    let at = stampEnd + 1
    while (at < end && bytes[at] !== QUOTE) at++
    if (at === end) return end - stampEnd <= 2 ? 'cut' : 'format'
    this.requestStart = ++at
    at = this.findClosingQuote(line, at)
    if (at >= end) return 'cut'
    this.requestEnd = at
    this.status = at + 5 <= end ? statusAt(bytes, at + 2) : NO_STATUS
    return startsWithMethod(bytes, this.requestStart) ? undefined : 'request'
  }

  /** Anything may come before the address, and a user may have spaces, but ident is nearly always a dash. */
  private findAddress({ bytes, start, end }: Line): boolean {
    let addressEnd = -1
    let addressStart = start
    let wordStart = start
    let at = start
    this.plain = true
    for (; ; at++) {
      if (at + 2 >= end) return false
      const byte = bytes[at]!
      if (byte > COMMA) continue
      if (byte === ESCAPE) return false
      if (byte === COMMA) this.plain = false
      if (byte !== SPACE) continue
      const next = bytes[at + 1]
      if (next === OPEN && addressEnd >= 0) break
      if (next === OPEN && this.countBack(bytes, start, at)) return true
      if (addressEnd < 0 && next === DASH && bytes[at + 2] === SPACE && !opensStamp(bytes, at + 3)) {
        addressStart = wordStart
        addressEnd = at
      } else if (bytes[at - 1] !== COMMA) wordStart = at + 1
    }
    this.addressStart = addressStart
    this.addressEnd = addressEnd
    this.stampStart = at + 2
    return true
  }

  /** For a line with an ident: the address is the third word before the time. */
  private countBack(bytes: Buffer, start: number, end: number): boolean {
    const words = bytes.toString('latin1', Math.max(start, end - 512), end).split(' ')
    if (words.length < 3 || !/^.+[.:]/.test(words.at(-3)!)) return false
    this.addressEnd = end - words.slice(-2).join(' ').length - 1
    this.addressStart = this.addressEnd - words.at(-3)!.length
    this.stampStart = end + 2
    return true
  }

  private findClosingQuote({ bytes, view, end }: Line, start: number): number {
    let at = start
    while (at + 4 <= end && !hasQuoteOrBackslash(view.getInt32(at, true))) at += 4
    for (; at < end; at++) {
      // morgan escapes nothing, so a quote only closes the request if a space follows.
      if (bytes[at] === QUOTE && (at + 1 === end || bytes[at + 1] === SPACE)) break
      if (bytes[at] !== BACKSLASH) continue
      this.plain = false
      at++
    }
    return at
  }
}

/** Tests four bytes at once: taking 1 from a byte borrows only if it is 0, which the XOR makes of a match. */
function hasQuoteOrBackslash(word: number): boolean {
  const quotes = word ^ 0x22222222
  const backslashes = word ^ 0x5c5c5c5c
  return (
    ((((quotes - 0x01010101) & ~quotes) | ((backslashes - 0x01010101) & ~backslashes)) & 0x80808080) !== 0
  )
}

function opensStamp(bytes: Buffer, at: number): boolean {
  return bytes[at] === OPEN && (bytes[at + 1]! ^ 0x30) <= 9
}

function statusAt(bytes: Buffer, at: number): number {
  const hundreds = bytes[at]! ^ 0x30
  const tens = bytes[at + 1]! ^ 0x30
  const ones = bytes[at + 2]! ^ 0x30
  return hundreds > 9 || tens > 9 || ones > 9 ? NO_STATUS : hundreds * 100 + tens * 10 + ones
}

/** Servers also log connections that sent nothing, or no HTTP. No limiter would have seen those. */
function startsWithMethod(bytes: Buffer, start: number): boolean {
  let at = start
  while ((bytes[at]! >= 0x41 && bytes[at]! <= 0x5a) || bytes[at] === DASH) at++
  return at - start >= 3 && bytes[at] === SPACE
}
