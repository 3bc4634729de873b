// Most addresses are plain IPv4. They are sorted as 32-bit numbers, which saves encoding, decoding and
// normalising a string for each request.
import type { LoggedText } from '../logs/span.js'

export const NOT_IPV4 = 0

const DOT = 0x2e
const MAX_RECENT = 4096
const recent = new Map<number, string>()

/** The 32 bits of a dotted address without leading zeros. For anything else, and for 0.0.0.0, `NOT_IPV4`. */
export function packIPv4(address: LoggedText): number {
  const isString = typeof address === 'string'
  const end = isString ? address.length : address.end
  let packed = 0
  /** Below 0 until the octet's first digit. */
  let octet = -1
  let dots = 0
  for (let i = isString ? 0 : address.start; i < end; i++) {
    const code = isString ? address.charCodeAt(i) : address.bytes[i]!
    const digit = code - 0x30
    if (digit >= 0 && digit <= 9 && octet !== 0) {
      octet = octet < 0 ? digit : octet * 10 + digit
      if (octet > 255) return NOT_IPV4
    } else if (code === DOT && octet >= 0) {
      packed = (packed << 8) | octet
      octet = -1
      dots++
    } else return NOT_IPV4
  }
  return dots === 3 && octet >= 0 ? (packed << 8) | octet : NOT_IPV4
}

/** A recent address gets the very same string again, which is quicker to look up in a map than a new one. */
export function unpackIPv4(packed: number): string {
  let text = recent.get(packed)
  if (text === undefined) {
    if (recent.size === MAX_RECENT) recent.clear()
    text = `${packed >>> 24}.${(packed >> 16) & 0xff}.${(packed >> 8) & 0xff}.${packed & 0xff}`
    recent.set(packed, text)
  }
  return text
}
