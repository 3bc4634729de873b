import { normaliseAddress } from '../library.js'
import { clientAddress, type Entry } from '../logs/entry.js'
import type { LoggedText } from '../logs/span.js'
import { TIME_RANGE_MS } from '../logs/times.js'
import { ExternalSort } from '../sort/external-sort.js'
import { hashOf } from '../sort/hash.js'
import type { RunReader } from '../sort/run-reader.js'
import { NOT_IPV4, packIPv4, unpackIPv4 } from './ipv4.js'
import { type Details, LoggedRequest } from './logged-request.js'

// A record starts with a packed IPv4 address, the status and the length of the request line. Then comes the
// request line, and last, as JSON, an address that is not IPv4 and the details, if there are any.
const STATUS_AT = 4
const REQUEST_BYTES_AT = 6
const REQUEST_AT = 8

/** Longer than any real address, so cutting there changes no key. */
const MAX_ADDRESS_LENGTH = 255
/** As much as Node's server accepts. */
const MAX_REQUEST_BYTES = 16 * 1024

const PARTITION_BITS = 8

type Extras = [address: string, details?: Details]

export interface SortedRequest {
  readonly partition: number
  readonly at: number
  readonly request: LoggedRequest
}

/**
 * Every request of the logs, sorted by partition and then by time, to be replayed as often as needed.
 *
 * While each request has a single key, its id or else its address, clients can't affect one another. They are
 * then spread over partitions by that key, and the store is emptied after each partition. The decisions are
 * the same, and a log with millions of clients doesn't fill the store.
 */
export class SortedRequests {
  count = 0
  firstAt: number = Infinity
  lastAt: number = -Infinity
  /** A record's sort key is its time, plus `TIME_RANGE_MS` for each partition before its own. */
  private sorter = new ExternalSort()
  private isPartitioned = true

  constructor(
    private readonly proxies: number,
    private readonly ipv6Subnet: number,
  ) {}

  add(entry: Entry, details: Details | undefined): void {
    const { at, status, request } = entry
    // The usual address, a plain IPv4 one with no proxy in front, is never decoded.
    let ipv4 = this.proxies === 0 ? packIPv4(entry.address) : NOT_IPV4
    let address = ''
    if (ipv4 === NOT_IPV4) {
      const text = clientAddress(entry, this.proxies).slice(0, MAX_ADDRESS_LENGTH)
      ipv4 = packIPv4(text)
      if (ipv4 === NOT_IPV4) address = text
    }
    const extras: Extras | undefined = details ? [address, details] : address ? [address] : undefined
    const json = extras && JSON.stringify(extras)
    const requestBytes = Math.min(byteLengthOf(request), MAX_REQUEST_BYTES)
    const sortKey = this.partitionOf(details?.id, ipv4, address) * TIME_RANGE_MS + at
    const start = this.sorter.add(sortKey, REQUEST_AT + requestBytes + (json ? Buffer.byteLength(json) : 0))
    const { bytes, view } = this.sorter
    view.setInt32(start, ipv4, true)
    view.setUint16(start + STATUS_AT, status, true)
    view.setUint16(start + REQUEST_BYTES_AT, requestBytes, true)
    copyText(request, bytes, start + REQUEST_AT, requestBytes)
    if (json) bytes.write(json, start + REQUEST_AT + requestBytes)
    this.count++
    this.firstAt = Math.min(this.firstAt, at)
    this.lastAt = Math.max(this.lastAt, at)
  }

  /** Puts all requests, past and future, in one partition. Call it before adding one that may have a second key. */
  mergePartitions(): void {
    if (!this.isPartitioned) return
    this.isPartitioned = false
    const merged = new ExternalSort()
    const records = this.sorter.read()
    for (let record = records.next(); record !== undefined; record = records.next()) {
      const start = merged.add(record.key % TIME_RANGE_MS, record.end - record.start)
      record.bytes.copy(merged.bytes, start, record.start, record.end)
    }
    this.sorter.close()
    this.sorter = merged
  }

  /** Returns a function that gives the next request, which is valid until it is called again. Nothing may be added after this. */
  read(): () => SortedRequest | undefined {
    const records = this.sorter.read()
    return () => {
      const record = records.next()
      if (record === undefined) return undefined
      const partition = Math.floor(record.key / TIME_RANGE_MS)
      return { partition, at: record.key - partition * TIME_RANGE_MS, request: requestIn(record) }
    }
  }

  close(): void {
    this.sorter.close()
  }

  private partitionOf(id: string | undefined, ipv4: number, otherAddress: string): number {
    if (!this.isPartitioned) return 0
    const client = id === undefined ? ipv4 || this.hashOfAddress(otherAddress) : hashOf(id)
    // The top bits of this product depend on all the bits of `client`, so neighbouring addresses are spread out.
    return Math.imul(client, 0x9e3779b1) >>> (32 - PARTITION_BITS)
  }

  /** The same for all the addresses that an adapter takes for one client, such as 10.0.0.1 and ::ffff:10.0.0.1. */
  private hashOfAddress(address: string): number {
    const normalised = normaliseAddress(address, this.ipv6Subnet) ?? ''
    return packIPv4(normalised) || hashOf(normalised)
  }
}

function byteLengthOf(text: LoggedText): number {
  return typeof text === 'string' ? Buffer.byteLength(text) : text.end - text.start
}

function copyText(text: LoggedText, into: Buffer, at: number, byteLength: number): void {
  if (typeof text === 'string') {
    // `write` leaves out a character that only fits in part, and what the buffer held before must not show there.
    const written = into.write(text, at, byteLength)
    if (written < byteLength) into.fill(' ', at + written, at + byteLength)
    return
  }
  // For a few dozen bytes, a loop is quicker than `Buffer.copy`.
  const { bytes, start } = text
  for (let i = 0; i < byteLength; i++) into[at + i] = bytes[start + i]!
}

function requestIn({ view, bytes, start, end }: RunReader): LoggedRequest {
  const ipv4 = view.getInt32(start, true)
  const requestEnd = start + REQUEST_AT + view.getUint16(start + REQUEST_BYTES_AT, true)
  const extras: Extras | undefined =
    requestEnd < end ? JSON.parse(bytes.toString('utf8', requestEnd, end)) : undefined
  return new LoggedRequest(
    ipv4 === NOT_IPV4 ? (extras?.[0] ?? '') : unpackIPv4(ipv4),
    { bytes, start: start + REQUEST_AT, end: requestEnd },
    view.getUint16(start + STATUS_AT, true),
    extras?.[1],
  )
}
