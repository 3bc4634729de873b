// Most addresses are plain IPv4. As numbers they need no string until a client is first met.
export const NOT_IPV4 = 0

const DOT = 0x2e
const spelling = Buffer.alloc('255.255.255.255'.length)

/** The 32 bits of a dotted address in its one canonical spelling, or else `NOT_IPV4`, as also for 0.0.0.0. */
export function packIPv4(bytes: Uint8Array, start: number, end: number): number {
  let packed = 0
  let octet = -1
  let dots = 0
  for (let at = start; at < end; at++) {
    const digit = bytes[at]! ^ 0x30
    if (digit <= 9 && octet !== 0) {
      octet = octet < 0 ? digit : octet * 10 + digit
      if (octet > 255) return NOT_IPV4
    } else if (bytes[at] === DOT && octet >= 0) {
      packed = (packed << 8) | octet
      octet = -1
      dots++
    } else return NOT_IPV4
  }
  return dots === 3 && octet >= 0 ? (packed << 8) | octet : NOT_IPV4
}

export function packText(text: string): number {
  if (text.length > spelling.length) return NOT_IPV4
  for (let i = 0; i < text.length; i++) spelling[i] = Math.min(text.charCodeAt(i), 0xff)
  return packIPv4(spelling, 0, text.length)
}

export function unpackIPv4(packed: number): string {
  return `${packed >>> 24}.${(packed >> 16) & 0xff}.${(packed >> 8) & 0xff}.${packed & 0xff}`
}
