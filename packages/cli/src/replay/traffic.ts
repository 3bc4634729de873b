import type { CommonLine } from '../logs/common-log.js'
import type { Entry } from '../logs/entry.js'
import type { Line } from '../logs/lines.js'
import type { Merge } from '../spool/merge.js'
import type { RunReader } from '../spool/run-reader.js'
import { Spool } from '../spool/spool.js'
import { type Details, LoggedRequest } from './logged-request.js'

// A payload is a status and two lengths, then the address, the request line, and any details as JSON.
const ADDRESS_BYTES_AT = 2
const REQUEST_BYTES_AT = 4
const TEXT_AT = 8

/** Longer than any real address, so cutting there changes no key. */
const MAX_ADDRESS_LENGTH = 255
/** As much as Node's server accepts. */
const MAX_REQUEST_LENGTH = 16 * 1024

/** Every request of the logs, to be replayed in time order as often as needed. */
export class Traffic {
  count = 0
  firstAt: number = Infinity
  lastAt: number = -Infinity
  private readonly spool = new Spool()

  add({ at, status, method, url }: Entry, fullAddress: string, details: Details | undefined): void {
    const address = fullAddress.slice(0, MAX_ADDRESS_LENGTH)
    const request = `${method.slice(0, 32)} ${url.slice(0, MAX_REQUEST_LENGTH)}`
    const text = address + request + (details === undefined ? '' : JSON.stringify(details))
    const textBytes = Buffer.byteLength(text)
    const isAscii = textBytes === text.length
    const addressBytes = isAscii ? address.length : Buffer.byteLength(address)
    const requestBytes = isAscii ? request.length : Buffer.byteLength(request)
    const start = this.open(at, status, addressBytes, requestBytes, textBytes)
    this.spool.bytes.write(text, start)
  }

  /** The same for a line that needs no decoding, without making a string. */
  addInPlace({ view }: Line, parts: CommonLine): void {
    const addressBytes = Math.min(parts.addressEnd - parts.addressStart, MAX_ADDRESS_LENGTH)
    const requestBytes = Math.min(parts.requestEnd - parts.requestStart, MAX_REQUEST_LENGTH)
    const start = this.open(parts.at, parts.status, addressBytes, requestBytes, addressBytes + requestBytes)
    copy(view, parts.addressStart, this.spool.view, start, addressBytes)
    copy(view, parts.requestStart, this.spool.view, start + addressBytes, requestBytes)
  }

  /** Records for `requestOf`. */
  read(): Merge {
    return this.spool.read()
  }

  close(): void {
    this.spool.close()
  }

  private open(at: number, status: number, addressBytes: number, requestBytes: number, textBytes: number) {
    const start = this.spool.add(at, TEXT_AT + textBytes)
    const { view } = this.spool
    view.setUint16(start, status, true)
    view.setUint16(start + ADDRESS_BYTES_AT, addressBytes, true)
    view.setUint32(start + REQUEST_BYTES_AT, requestBytes, true)
    this.count++
    if (at < this.firstAt) this.firstAt = at
    if (at > this.lastAt) this.lastAt = at
    return start + TEXT_AT
  }
}

export function requestOf({ view, text, start, end }: RunReader): LoggedRequest {
  const addressEnd = start + TEXT_AT + view.getUint16(start + ADDRESS_BYTES_AT, true)
  const requestEnd = addressEnd + view.getUint32(start + REQUEST_BYTES_AT, true)
  const address = text.slice(start + TEXT_AT, addressEnd)
  return new LoggedRequest(address, view.getUint16(start, true), text, addressEnd, requestEnd, end)
}

/** For a few dozen bytes, a loop beats a call to `Buffer.copy`. */
function copy(from: DataView, fromAt: number, to: DataView, toAt: number, length: number): void {
  if (length < 4) {
    for (let i = 0; i < length; i++) to.setUint8(toAt + i, from.getUint8(fromAt + i))
    return
  }
  const last = length - 4
  for (let i = 0; i < last; i += 4) to.setInt32(toAt + i, from.getInt32(fromAt + i, true), true)
  to.setInt32(toAt + last, from.getInt32(fromAt + last, true), true)
}
