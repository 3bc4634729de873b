import { HEADER_BYTES, LENGTH_AT, recordBytes, viewOf } from './layout.js'
import { Merge } from './merge.js'
import { orderOf } from './radix-sort.js'
import type { Run } from './run-reader.js'
import { TempFile } from './temp-file.js'

const RUN_BYTES = 4 * 1024 * 1024

/**
 * Takes any number of records, and gives them back in the order of their keys, as often as asked.
 * Records with equal keys keep the order they came in. They are collected in a buffer, which is sorted
 * and written to disk as a run whenever it is full. Reading merges the runs.
 */
export class ExternalSort {
  /** Where the caller of `add` writes a payload. They may be other objects after each `add`. */
  bytes: Buffer
  view: DataView
  private sorted: Buffer
  private keys: Float64Array
  private offsets: Uint32Array
  private count = 0
  private used = 0
  private readonly runs: Run[] = []
  private file: TempFile | undefined = undefined

  constructor(runBytes: number = RUN_BYTES) {
    // The system only provides these pages when they are written to, so a small log takes little.
    this.bytes = Buffer.allocUnsafeSlow(runBytes)
    this.view = viewOf(this.bytes)
    this.sorted = Buffer.allocUnsafeSlow(runBytes)
    this.keys = new Float64Array(Math.ceil(runBytes / recordBytes(0)))
    this.offsets = new Uint32Array(this.keys.length + 1)
  }

  /** Adds a record under a whole number, and returns where in `bytes` its payload goes. */
  add(key: number, payloadBytes: number): number {
    const size = recordBytes(payloadBytes)
    if (this.used + size > this.bytes.length || this.count === this.keys.length) this.makeRoom(size)
    const at = this.used
    this.view.setFloat64(at, key, true)
    this.view.setUint32(at + LENGTH_AT, payloadBytes, true)
    this.keys[this.count++] = key
    this.used = at + size
    this.offsets[this.count] = this.used
    return at + HEADER_BYTES
  }

  /** Nothing may be added after this. */
  read(): Merge {
    if (this.count > 0) {
      const { sorted } = this
      this.runs.push({ ...this.sort(), read: (into, length, at) => sorted.copy(into, 0, at, at + length) })
    }
    return new Merge(this.runs)
  }

  close(): void {
    this.file?.close()
    this.file = undefined
  }

  private makeRoom(size: number): void {
    if (this.count > 0) {
      this.file ??= new TempFile()
      const { file } = this
      const runAt = file.size
      const run = this.sort()
      file.append(this.sorted, run.size)
      this.runs.push({ ...run, read: (into, length, at) => file.read(into, length, runAt + at) })
    }
    if (size <= this.bytes.length) return
    this.bytes = Buffer.allocUnsafeSlow(size)
    this.view = viewOf(this.bytes)
    this.sorted = Buffer.allocUnsafeSlow(size)
  }

  /** Moves the records from `bytes` to `sorted`. */
  private sort(): Omit<Run, 'read'> {
    const order = orderOf(this.keys.subarray(0, this.count))
    const size = this.used
    const words = (bytes: Buffer) => new Int32Array(bytes.buffer, 0, size >> 2)
    rearrange(words(this.bytes), this.offsets, order, words(this.sorted))
    this.count = 0
    this.used = 0
    return { size, firstKey: this.keys[order[0]!]! }
  }
}

/** Copies the records into `order`, four bytes at a time. A call to `Buffer.copy` for each would cost far more. */
function rearrange(from: Int32Array, offsets: Uint32Array, order: Uint32Array, to: Int32Array): void {
  const places = new Int32Array(order.length)
  for (let i = 0, at = 0; i < order.length; i++) {
    const record = order[i]!
    places[record] = at
    at += (offsets[record + 1]! - offsets[record]!) >> 2
  }
  for (let record = 0, word = 0; record < order.length; record++) {
    const end = offsets[record + 1]! >> 2
    for (let at = places[record]!; word < end; word++) to[at++] = from[word]!
  }
}
