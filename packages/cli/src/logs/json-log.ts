import { isRecord, type RawOptions } from '../library.js'
import { type Entry, fieldOf, NO_STATUS, type SkipReason, textIn } from './entry.js'
import { parseTime } from './times.js'

/** Where to find what, for lines that don't use a usual name. */
export type FieldNames = Readonly<
  Partial<Record<'time' | 'address' | 'method' | 'url' | 'status' | 'forwarded', string | undefined>>
>

export interface RequestLine {
  readonly kind: 'request'
  readonly entry: Entry
  readonly requestId: string | undefined
  /** It may stand for a request, or only have been logged in the course of one. */
  readonly isDoubtful: boolean
}

/** Fastify logs a request and its response on separate lines, which share a `requestId`. */
export type JsonLine =
  | RequestLine
  | { readonly kind: 'response'; readonly at: number; readonly status: number; readonly requestId: string }
  | { readonly kind: 'other' }

const OTHER: JsonLine = { kind: 'other' }
const NOTHING: RawOptions = {}
/** What Fastify and pino-http say on the line that stands for a request. */
const REQUEST_MESSAGES: unknown[] = [
  'incoming request',
  'request completed',
  'request errored',
  'request aborted',
]
const REQUEST_LINE = /^([A-Z-]{3,}) (\S+)/

/** Reads a line of pino-http, Fastify, Caddy or nginx. */
export function readJsonLine(text: string, names: FieldNames): JsonLine | SkipReason {
  const line = parse(text)
  if (line === undefined) return text.endsWith('}') ? 'json' : 'cut'
  const request = recordIn(line.req ?? line.request)
  const named = (name: string) => textIn(fieldOf(line, name))

  const at = parseTime(names.time ? fieldOf(line, names.time) : usualTime(line))
  const status = statusOf(names.status ? named(names.status) : usualStatus(line))
  const address = names.address ? named(names.address) : usualAddress(line, request)
  const target = names.url ? named(names.url) : usualTarget(line, request)

  if (request === NOTHING && line.reqId !== undefined && line.res !== undefined && target === undefined) {
    return line.responseTime === undefined
      ? OTHER
      : { kind: 'response', at, status, requestId: requestIdOf(line) }
  }
  if (isOtherMessage(line, request, address, target)) return OTHER
  if (Number.isNaN(at)) return address === undefined && target === undefined ? 'format' : 'time'
  // A client on a Unix socket has no address, so a request object needn't hold one.
  if (address === undefined && request === NOTHING && target === undefined) return 'address'

  const requestLine = target === undefined || target[0] === '/' ? null : REQUEST_LINE.exec(target)
  if (target === undefined && typeof line.request === 'string') return 'request'
  const method = names.method
    ? named(names.method)
    : textIn(request.method ?? line.request_method ?? line.method)
  let headers: Record<string, string> | undefined
  const entry: Entry = {
    at,
    address: address ?? '',
    forwarded: names.forwarded ? named(names.forwarded) : usualForwarded(line, request),
    request: `${(method ?? requestLine?.[1] ?? 'GET').toUpperCase()} ${requestLine?.[2] ?? target ?? '/'}`,
    status,
    fields: line,
    headers: () => (headers ??= headersOf(line, request)),
    header: (name) => entry.headers()[name],
  }
  const isDoubtful = status === NO_STATUS && mayBeFromHandler(line, request)
  const awaitsResponse = line.reqId !== undefined && status === NO_STATUS
  return { kind: 'request', entry, requestId: awaitsResponse ? requestIdOf(line) : undefined, isDoubtful }
}

function parse(text: string): RawOptions | undefined {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function recordIn(value: unknown): RawOptions {
  return isRecord(value) ? value : NOTHING
}

/** Whether this is one of the other things that an app or a server logs, maybe in the course of a request. */
function isOtherMessage(line: RawOptions, request: RawOptions, address?: string, target?: string): boolean {
  if (line.level === undefined && messageIn(line) === undefined) return false
  if (request === NOTHING) return address === undefined || target === undefined
  // Caddy repeats the request in its error and proxy logs.
  if (typeof line.logger === 'string' && line.logger.startsWith('http.')) {
    return !line.logger.startsWith('http.log.access')
  }
  // Fastify repeats the request beside an error.
  if (line.res !== undefined && line.reqId !== undefined) {
    return line.req !== undefined && line.responseTime === undefined && messageIn(line) !== 'incoming request'
  }
  return line.msg !== undefined && mayBeFromHandler(line, request)
}

/** pino-http repeats the request, with an id, on all that a handler logs. Such a line needn't have a message. */
function mayBeFromHandler(line: RawOptions, request: RawOptions): boolean {
  if (line.req === undefined || request.id === undefined) return false
  if (line.res !== undefined || line.responseTime !== undefined) return false
  return (line.level ?? messageIn(line)) !== undefined && !REQUEST_MESSAGES.includes(messageIn(line))
}

/** pino's `messageKey` option is most often used to rename `msg` to `message`. */
function messageIn(line: RawOptions): unknown {
  return line.msg ?? line.message
}

/** Each process numbers its own requests from 1, so the id alone is not unique. */
function requestIdOf(line: RawOptions): string {
  return `${textIn(line.hostname)} ${textIn(line.pid)} ${textIn(line.reqId)}`
}

function statusOf(text: string | undefined): number {
  const status = Number(text)
  return Number.isInteger(status) && status >= 100 && status <= 999 ? status : NO_STATUS
}

function usualTime(line: RawOptions): unknown {
  return (
    line.ts ??
    line.msec ??
    line.time_iso8601 ??
    line['@timestamp'] ??
    line.timestamp ??
    line.time ??
    line.time_local
  )
}

function usualStatus(line: RawOptions): string | undefined {
  if (messageIn(line) === 'request aborted') return undefined
  return textIn(recordIn(line.res).statusCode ?? line.status ?? line.statusCode ?? line.status_code)
}

function usualAddress(line: RawOptions, request: RawOptions): string | undefined {
  return (
    textIn(
      request.remoteAddress ?? request.client_ip ?? request.remote_ip ?? request.remote_addr ?? request.ip,
    ) ?? textIn(line.remote_addr ?? line.client_ip ?? line.remote_ip ?? line.remoteAddress ?? line.ip)
  )
}

/** A URL, or a whole request line. */
function usualTarget(line: RawOptions, request: RawOptions): string | undefined {
  return (
    textIn(request.url ?? request.uri) ??
    textIn(line.request_uri) ??
    textIn(line.request) ??
    textIn(line.url ?? line.uri ?? line.path)
  )
}

function usualForwarded(line: RawOptions, request: RawOptions): string | undefined {
  const headers = recordIn(request.headers)
  return textIn(
    headers['x-forwarded-for'] ??
      headers['X-Forwarded-For'] ??
      line.http_x_forwarded_for ??
      line.x_forwarded_for,
  )
}

function headersOf(line: RawOptions, request: RawOptions): Record<string, string> {
  const headers: Record<string, string> = {}
  const set = (name: string, value: unknown) => {
    const text = textIn(value)
    if (text !== undefined) headers[name.toLowerCase()] = text
  }
  set('host', request.host ?? line.host)
  set('content-length', line.content_length ?? line.bytes_read)
  // nginx's variables for headers.
  for (const name in line) if (name.startsWith('http_')) set(name.slice(5).replaceAll('_', '-'), line[name])
  const logged = recordIn(request.headers ?? line.headers)
  for (const name in logged) set(name, logged[name])
  // Caddy counts the bytes of a chunked body, so its length is known after all.
  if (headers['content-length'] !== undefined) delete headers['transfer-encoding']
  return headers
}
