import { normaliseAddress } from '@weirkit/http'
import type { CommonLine } from '../logs/common-log.js'
import type { Entry } from '../logs/entry.js'
import type { Line } from '../logs/lines.js'
import { TIME_RANGE_MS } from '../logs/times.js'
import type { Merge } from '../spool/merge.js'
import type { RunReader } from '../spool/run-reader.js'
import { Spool } from '../spool/spool.js'
import { NOT_IPV4, packIPv4, packText } from './ipv4.js'
import { type Details, LoggedRequest } from './logged-request.js'
import { type Peer, type Peers, unpacked } from './peers.js'

// A payload is an IPv4 address, a status and two lengths, then any other address, the request line, and
// any details as JSON.
const STATUS_AT = 4
const ADDRESS_BYTES_AT = 6
const REQUEST_BYTES_AT = 8
const TEXT_AT = 10

/** Longer than any real address, so cutting there changes no key. */
const MAX_ADDRESS_LENGTH = 255
/** As much as Node's server accepts. */
const MAX_REQUEST_LENGTH = 16 * 1024

const LANE_BITS = 8

/**
 * Every request of the logs, to be replayed as often as needed: lane by lane, each in time order.
 *
 * Requests that could affect one another are always in the same lane. While each has a single key, its
 * id or else its address, keys are spread over many lanes. That gives the same decisions as one lane would, with a store
 * that stays in the processor's cache and doesn't fill up.
 */
export class Traffic {
  count = 0
  firstAt: number = Infinity
  lastAt: number = -Infinity
  private spool = new Spool()
  private inLanes = true

  constructor(private readonly ipv6Subnet: number) {}

  add({ at, status, method, url }: Entry, given: string, details: Details | undefined): void {
    const packed = packText(given)
    const address = packed === NOT_IPV4 ? given.slice(0, MAX_ADDRESS_LENGTH) : ''
    const request = `${method.slice(0, 32)} ${url.slice(0, MAX_REQUEST_LENGTH)}`
    const text = address + request + (details === undefined ? '' : JSON.stringify(details))
    const textBytes = Buffer.byteLength(text)
    const isAscii = textBytes === text.length
    const addressBytes = isAscii ? address.length : Buffer.byteLength(address)
    const requestBytes = isAscii ? request.length : Buffer.byteLength(request)
    const start = this.open(
      at,
      details?.id === undefined ? packed || this.hashOf(address) : hashText(details.id),
      textBytes,
    )
    describe(this.spool.view, start, packed, status, addressBytes, requestBytes)
    this.spool.bytes.write(text, start + TEXT_AT)
  }

  /** The same for a line that needs no decoding. */
  addInPlace(
    { bytes, view }: Line,
    { at, status, addressStart, addressEnd, requestStart, requestEnd }: CommonLine,
  ): void {
    const packed = packIPv4(bytes, addressStart, addressEnd)
    const addressBytes = packed === NOT_IPV4 ? Math.min(addressEnd - addressStart, MAX_ADDRESS_LENGTH) : 0
    const requestBytes = Math.min(requestEnd - requestStart, MAX_REQUEST_LENGTH)
    const hash = packed || this.hashOf(bytes.toString('latin1', addressStart, addressStart + addressBytes))
    const start = this.open(at, hash, addressBytes + requestBytes)
    describe(this.spool.view, start, packed, status, addressBytes, requestBytes)
    if (addressBytes > 0) copy(view, addressStart, this.spool.view, start + TEXT_AT, addressBytes)
    copy(view, requestStart, this.spool.view, start + TEXT_AT + addressBytes, requestBytes)
  }

  /** Call this before adding a request that may have any other key. */
  joinLanes(): void {
    if (!this.inLanes) return
    this.inLanes = false
    const { spool } = this
    this.spool = new Spool()
    const records = spool.read()
    for (let record = records.next(); record !== undefined; record = records.next()) {
      const length = record.end - record.start
      const start = this.spool.add(record.key % TIME_RANGE_MS, length)
      copy(record.view, record.start, this.spool.view, start, length)
    }
    spool.close()
  }

  /** A record's key is its time, plus `TIME_RANGE_MS` for each lane before its own. */
  read(): Merge {
    return this.spool.read()
  }

  close(): void {
    this.spool.close()
  }

  /** The same for all addresses that an adapter takes for one client. */
  private hashOf(address: string): number {
    const client = (this.inLanes && normaliseAddress(address, this.ipv6Subnet)) || ''
    return packText(client) || hashText(client)
  }

  private open(at: number, hash: number, textBytes: number): number {
    const lane = this.inLanes ? Math.imul(hash, 0x9e3779b1) >>> (32 - LANE_BITS) : 0
    this.count++
    if (at < this.firstAt) this.firstAt = at
    if (at > this.lastAt) this.lastAt = at
    return this.spool.add(lane * TIME_RANGE_MS + at, TEXT_AT + textBytes)
  }
}

export function peerOf({ view, bytes, start }: RunReader, peers: Peers): Peer {
  const packed = view.getInt32(start, true)
  if (packed !== NOT_IPV4) return peers.ofIPv4(packed)
  return unpacked(
    bytes.toString('utf8', start + TEXT_AT, start + TEXT_AT + view.getUint16(start + ADDRESS_BYTES_AT, true)),
  )
}

export function requestOf({ view, bytes, start, end }: RunReader, { address }: Peer): LoggedRequest {
  const requestStart = start + TEXT_AT + view.getUint16(start + ADDRESS_BYTES_AT, true)
  const requestEnd = requestStart + view.getUint16(start + REQUEST_BYTES_AT, true)
  return new LoggedRequest(
    address,
    view.getUint16(start + STATUS_AT, true),
    bytes,
    requestStart,
    requestEnd,
    end,
  )
}

function hashText(text: string): number {
  let hash = 0
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193)
  return hash
}

function describe(
  view: DataView,
  at: number,
  packed: number,
  status: number,
  address: number,
  request: number,
) {
  view.setInt32(at, packed, true)
  view.setUint16(at + STATUS_AT, status, true)
  view.setUint16(at + ADDRESS_BYTES_AT, address, true)
  view.setUint16(at + REQUEST_BYTES_AT, request, true)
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
