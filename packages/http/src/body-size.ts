import { subscribe } from 'node:diagnostics_channel'
import type { RawRequest } from './framework.js'

/** The length of a request's body in bytes, as its headers give it. `undefined` if they don't. */
export function declaredLength(raw: RawRequest): number | undefined {
  const { headers } = raw
  if (headers['transfer-encoding'] !== undefined) return undefined
  const length = headers['content-length']
  if (length !== undefined) return /^\d{1,20}$/.test(length) ? Number(length) : undefined
  // HTTP/2 needs neither header to send a body.
  return 'stream' in raw && raw.httpVersionMajor === 2 && !raw.stream.endAfterHeaders ? undefined : 0
}

const meters = new WeakMap<RawRequest, { bytes: number }>()

/** Counts a body's bytes as they arrive. It watches them go in, as a listener would start them flowing out. */
export function meterBody(raw: RawRequest): { readonly bytes: number } {
  const known = meters.get(raw)
  if (known) return known
  const meter = { bytes: raw.readableLength }
  meters.set(raw, meter)
  const { push } = raw
  raw.push = (chunk: Uint8Array | string | null, encoding?: BufferEncoding) => {
    if (chunk !== null) meter.bytes += Buffer.byteLength(chunk, encoding)
    return push.call(raw, chunk, encoding)
  }
  return meter
}

let meteringAll = false

/**
 * From now on, meters each chunked HTTP/1 body from its first byte. Otherwise a body parser that
 * runs before the limiter, as Nest's does, would make such a body free.
 */
export function meterChunkedBodies(): void {
  if (meteringAll) return
  meteringAll = true
  subscribe('http.server.request.start', (message) => {
    const { request } = message as { request: RawRequest }
    if (request.headers['transfer-encoding'] !== undefined) meterBody(request)
  })
}
