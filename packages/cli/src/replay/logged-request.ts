import { type ParsedUrlQuery, parse } from 'node:querystring'
import type { RawOptions } from '@weirkit/core/internal'
import type { RawRequest, RequestReader } from '@weirkit/http'
import { decode } from '../spool/run-reader.js'

/** What a line says beyond its address, request and status. */
export interface Details {
  /** The field that `--key` names. */
  readonly id?: string | undefined
  readonly headers?: Readonly<Record<string, string>> | undefined
  readonly fields?: RawOptions | undefined
}

const NO_DETAILS: Details = {}
const NO_HEADERS = Object.freeze({})

/** A request as a policy's functions see it: the parts of a framework's request that a log can supply. */
export class LoggedRequest {
  readonly headers: Readonly<Record<string, string | undefined>>
  private readonly details: Details

  /** `text` holds the request line from `start`, and the details from `detailsStart` to `end`. */
  constructor(
    readonly ip: string,
    readonly loggedStatus: number,
    private readonly text: string,
    private readonly start: number,
    private readonly detailsStart: number,
    end: number,
  ) {
    this.details = end === detailsStart ? NO_DETAILS : JSON.parse(decode(text, detailsStart, end))
    this.headers = this.details.headers ?? NO_HEADERS
  }

  static idOf(request: LoggedRequest): string | undefined {
    return request.details.id
  }

  get method(): string {
    return this.text.slice(this.start, this.text.indexOf(' ', this.start))
  }

  get url(): string {
    const { text, detailsStart } = this
    const start = text.indexOf(' ', this.start) + 1
    const space = text.indexOf(' ', start)
    const url = decode(text, start, space < 0 || space > detailsStart ? detailsStart : space)
    // A request to a proxy names the origin too.
    return url[0] === '/' ? url : url.replace(/^https?:\/\/[^/?#]*\/?/i, '/')
  }

  get originalUrl(): string {
    return this.url
  }

  get path(): string {
    const { url } = this
    const end = url.search(/[?#]/)
    return end < 0 ? url : url.slice(0, end)
  }

  get query(): ParsedUrlQuery {
    return parse(/\?([^#]*)/.exec(this.url)?.[1] ?? '')
  }

  /** The fields of its line. */
  get logged(): RawOptions | undefined {
    return this.details.fields
  }

  get(header: string): string | undefined {
    return this.headers[header.toLowerCase()]
  }

  header(header: string): string | undefined {
    return this.get(header)
  }
}

export const LOG_READER: RequestReader<LoggedRequest> = {
  // So that Fastify's options are accepted.
  hasHooks: true,
  proxyAdvice: 'give --trust-proxy',
  // Rules read only its method and headers.
  rawRequest: (request) => request as unknown as RawRequest,
  address: (request) => request.ip,
  // The intake has already applied --trust-proxy, and knows better when to warn.
  trustsProxy: () => true,
  path: (request) => request.path,
}
