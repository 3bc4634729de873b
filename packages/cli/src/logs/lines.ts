import type { Span } from './span.js'

const MAX_LINE_BYTES = 1024 * 1024

const LF = 0x0a
const CR = 0x0d
const ESCAPE = 0x1b
const SPACE = 0x20
const COLOUR_CODE = new RegExp(`${'\x1b'}\\[[\\d;]*[mK]`, 'g')

export interface LineListener {
  /**
   * Gets each line that is not blank, without the blanks around it. Lines are numbered from 1.
   * The line's bytes may be overwritten after the call.
   */
  onLine(line: Span, number: number): void
  onLongLine(number: number): void
}

/** Splits UTF-8 into lines. Unlike `node:readline`, it won't fill memory with a line that never ends. */
export class LineSplitter {
  private number = 0
  /** The start of a line that the last chunk left unfinished. */
  private readonly partial = Buffer.allocUnsafeSlow(MAX_LINE_BYTES)
  /** That line's length so far, which goes on growing once it no longer fits in `partial`. */
  private partialBytes = 0
  private terminator: number | undefined = undefined

  constructor(private readonly listener: LineListener) {}

  push(chunk: Buffer): void {
    this.terminator ??= terminatorOf(chunk)
    const terminator = this.terminator ?? LF
    let start = 0
    for (let end = chunk.indexOf(terminator); end >= 0; end = chunk.indexOf(terminator, start)) {
      if (this.partialBytes === 0) this.emit(chunk, start, end)
      else {
        this.appendPartial(chunk, start, end)
        this.finish()
      }
      start = end + 1
    }
    this.appendPartial(chunk, start, chunk.length)
  }

  /** Ends the line in progress: the last of a file may have no terminator. */
  finish(): void {
    this.emit(this.partial, 0, this.partialBytes)
    this.partialBytes = 0
  }

  private appendPartial(chunk: Buffer, from: number, end: number): void {
    let start = from
    // A log that was truncated while its writer had it open starts with as many zeros as it once had bytes.
    if (this.partialBytes === 0) while (start < end && chunk[start] === 0) start++
    const at = this.partialBytes
    this.partialBytes += end - start
    if (this.partialBytes <= MAX_LINE_BYTES) chunk.copy(this.partial, at, start, end)
  }

  private emit(bytes: Buffer, from: number, to: number): void {
    this.number++
    if (to - from > MAX_LINE_BYTES) {
      this.listener.onLongLine(this.number)
      return
    }
    let start = from
    let end = to
    // Files that were joined have a byte order mark wherever one of them began.
    if (bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf) start += 3
    while (start < end && bytes[start]! <= SPACE && bytes[start] !== ESCAPE) start++
    while (end > start && bytes[end - 1]! <= SPACE) end--
    if (start < end) this.listener.onLine({ bytes, start, end }, this.number)
  }
}

/** The byte that ends lines, if `chunk` shows it. A CR at its very end may be the first half of a CRLF. */
function terminatorOf(chunk: Buffer): number | undefined {
  if (chunk.includes(LF)) return LF
  return chunk.subarray(0, -1).includes(CR) ? CR : undefined
}

/** `line` without the colour codes and no-break spaces that terminals and editors add. */
export function withoutFormatting(line: string): string {
  return line.replace(COLOUR_CODE, '').replaceAll('\u00a0', ' ').trim()
}
