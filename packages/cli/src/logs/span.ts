/** UTF-8 text that has not been decoded: a part of a buffer. It is far cheaper to make than a `subarray`. */
export interface Span {
  readonly bytes: Buffer
  readonly start: number
  readonly end: number
}

/** Text in the form that its reader has it: a span of a common line, or a string from JSON. */
export type LoggedText = Span | string

export function spanOf(text: string): Span {
  const bytes = Buffer.from(text)
  return { bytes, start: 0, end: bytes.length }
}

export function decoded(text: LoggedText): string {
  return typeof text === 'string' ? text : text.bytes.toString('utf8', text.start, text.end)
}
