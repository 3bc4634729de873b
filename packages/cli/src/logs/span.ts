/** UTF-8 text that has not been decoded: a part of a buffer. It is far cheaper to make than a `subarray`. */
export interface Span {
  readonly bytes: Buffer
  readonly start: number
  readonly end: number
}

export function spanOf(text: string): Span {
  const bytes = Buffer.from(text)
  return { bytes, start: 0, end: bytes.length }
}

export function textOfSpan({ bytes, start, end }: Span): string {
  return bytes.toString('utf8', start, end)
}
