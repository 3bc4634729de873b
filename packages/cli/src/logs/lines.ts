import { viewOf } from '../spool/layout.js'

export const MAX_LINE_BYTES: number = 1024 * 1024

const LF = 0x0a
const CR = 0x0d
const ESCAPE = 0x1b
const SPACE = 0x20

/** A line without the blanks around it: `start` to `end` in both `bytes` and `view`. */
export interface Line {
  readonly bytes: Buffer
  readonly view: DataView
  readonly start: number
  readonly end: number
  readonly number: number
}

export interface LineListener {
  /** `line` is valid only during the call. Blank lines are not reported. */
  onLine(line: Line): void
  onLongLine(number: number): void
}

/** Cuts UTF-8 into lines. It holds only a line that spans chunks, and only up to `MAX_LINE_BYTES`. */
export class LineSplitter implements Line {
  bytes: Buffer
  view: DataView
  start = 0
  end = 0
  number = 0
  private readonly held = Buffer.allocUnsafeSlow(MAX_LINE_BYTES)
  /** The length of the line in progress, even once it is too long to be held. */
  private heldBytes = 0
  private terminator: number | undefined = undefined

  constructor(private readonly listener: LineListener) {
    this.bytes = this.held
    this.view = viewOf(this.held)
  }

  push(chunk: Buffer): void {
    this.terminator ??= terminatorOf(chunk)
    const terminator = this.terminator ?? LF
    let start = 0
    let end = chunk.indexOf(terminator)
    if (end >= 0 && this.heldBytes > 0) {
      this.hold(chunk, 0, end)
      this.finish()
      start = end + 1
      end = chunk.indexOf(terminator, start)
    }
    this.use(chunk)
    for (; end >= 0; end = chunk.indexOf(terminator, start)) {
      this.emit(start, end)
      start = end + 1
    }
    this.hold(chunk, start, chunk.length)
  }

  /** Ends the line in progress: the last of a file may have no terminator. */
  finish(): void {
    this.use(this.held)
    this.emit(0, this.heldBytes)
    this.heldBytes = 0
  }

  private use(bytes: Buffer): void {
    this.bytes = bytes
    this.view = viewOf(bytes)
  }

  private hold(chunk: Buffer, from: number, end: number): void {
    let start = from
    // A log that was truncated under its writer starts with as many zeros as it once had bytes.
    if (this.heldBytes === 0) while (start < end && chunk[start] === 0) start++
    if (this.heldBytes + end - start <= MAX_LINE_BYTES) chunk.copy(this.held, this.heldBytes, start, end)
    this.heldBytes += end - start
  }

  private emit(from: number, to: number): void {
    const { bytes } = this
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
    if (start >= end) return
    this.start = start
    this.end = end
    this.listener.onLine(this)
  }
}

/** CR only where it is sure not to be half of a CRLF. */
function terminatorOf(chunk: Buffer): number | undefined {
  if (chunk.includes(LF)) return LF
  return chunk.subarray(0, -1).includes(CR) ? CR : undefined
}
