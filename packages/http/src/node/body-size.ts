import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import type { RawRequest } from '../connection/raw.js'
import { declaredLength } from '../request.js'

/** The length of a request's body in bytes, as its headers give it. `undefined` if they don't. */
export function bodyLengthOf(raw: RawRequest): number | undefined {
  const { 'content-length': length, 'transfer-encoding': encoding } = raw.headers
  // HTTP/2 needs neither header to send a body.
  const open =
    length === undefined && 'stream' in raw && raw.httpVersionMajor === 2 && !raw.stream.endAfterHeaders
  return open ? undefined : declaredLength(length, encoding)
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

const REQUEST_START = 'http.server.request.start'

/**
 * Meters each chunked HTTP/1 body from its first byte, until the returned function is called. Otherwise
 * a body parser that runs before the limiter, as Nest's does, would make such a body free.
 */
export function meterChunkedBodies(): () => void {
  const onRequest = (message: unknown) => {
    const { request } = message as { request: RawRequest }
    if (request.headers['transfer-encoding'] !== undefined) meterBody(request)
  }
  subscribe(REQUEST_START, onRequest)
  return () => void unsubscribe(REQUEST_START, onRequest)
}
