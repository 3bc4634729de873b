import { type ParsedUrlQuery, parse } from 'node:querystring'
import type { RawOptions } from '@weirkit/core/internal'
import type { RawRequest, RequestReader } from '@weirkit/http'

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
  private line: string | undefined = undefined

  /**
   * `bytes` holds the request line from `start`, and the details from `detailsStart` to `end`. Most
   * requests are never asked for their line, so it is decoded on demand, while the bytes are still there.
   */
  constructor(
    readonly ip: string,
    readonly loggedStatus: number,
    private readonly bytes: Buffer,
    private readonly start: number,
    private readonly detailsStart: number,
    end: number,
  ) {
    this.details = NO_DETAILS
    if (end > detailsStart) {
      this.details = JSON.parse(bytes.toString('utf8', detailsStart, end))
      // The policy's functions may keep the request for longer.
      this.requestLine()
    }
    this.headers = this.details.headers ?? NO_HEADERS
  }

  static idOf(request: LoggedRequest): string | undefined {
    return request.details.id
  }

  get method(): string {
    const line = this.requestLine()
    return line.slice(0, line.indexOf(' '))
  }

  get url(): string {
    const line = this.requestLine()
    const start = line.indexOf(' ') + 1
    const end = line.indexOf(' ', start)
    const url = line.slice(start, end < 0 ? line.length : end)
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

  private requestLine(): string {
    this.line ??= this.bytes.toString('utf8', this.start, this.detailsStart)
    return this.line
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
