// A record is its key as a double, the length of its payload, and the payload.
export const LENGTH_AT = 8
export const HEADER_BYTES = 12

/** Records are padded to whole words, so they can be moved four bytes at a time. */
export function recordBytes(payloadBytes: number): number {
  return (HEADER_BYTES + payloadBytes + 3) & ~3
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
}
