import { HEADER_BYTES, LENGTH_AT, recordBytes, viewOf } from './layout.js'

/** Small, because every run has a block in memory at once. */
const BLOCK_BYTES = 16 * 1024

/** Records in the order of their keys, in memory or on disk. */
export interface Run {
  readonly size: number
  readonly firstKey: number
  read(into: Buffer, length: number, position: number): void
}

/** A cursor over a run. The current record's payload is from `start` to `end`, in both `view` and `bytes`. */
export class RunReader {
  key = 0
  start = 0
  end = 0
  view: DataView = NO_VIEW
  bytes: Buffer = NO_BYTES
  private filled = 0
  private blockAt = 0
  private nextAt = 0

  /** @param rank where two runs have equal keys, the one of lower rank comes first */
  constructor(
    private readonly run: Run,
    readonly rank: number,
  ) {
    this.key = run.firstKey
  }

  /** A run reads nothing until its first record is due. */
  get started(): boolean {
    return this.bytes !== NO_BYTES
  }

  /** Moves to the next record, if there is one. */
  advance(): boolean {
    if (this.nextAt + HEADER_BYTES > this.filled) {
      if (this.blockAt + this.nextAt === this.run.size) return false
      this.load(BLOCK_BYTES)
    }
    const length = this.view.getUint32(this.nextAt + LENGTH_AT, true)
    const size = recordBytes(length)
    if (this.nextAt + size > this.filled) this.load(Math.max(size, BLOCK_BYTES))
    this.key = this.view.getFloat64(this.nextAt, true)
    this.start = this.nextAt + HEADER_BYTES
    this.end = this.start + length
    this.nextAt += size
    return true
  }

  private load(blockBytes: number): void {
    this.blockAt += this.nextAt
    this.nextAt = 0
    if (this.bytes.length !== blockBytes) {
      this.bytes = Buffer.allocUnsafeSlow(blockBytes)
      this.view = viewOf(this.bytes)
    }
    this.filled = Math.min(blockBytes, this.run.size - this.blockAt)
    this.run.read(this.bytes, this.filled, this.blockAt)
  }
}

const NO_BYTES: Buffer = Buffer.alloc(0)
const NO_VIEW: DataView = viewOf(NO_BYTES)
