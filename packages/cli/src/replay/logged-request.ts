import { type ParsedUrlQuery, parse } from 'node:querystring'
import type { RawOptions } from '../library.js'
import { decoded, type Span } from '../logs/span.js'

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
  private line: string | undefined = undefined

  /** @param request the method and the URL, which most policies only need of the requests that they refuse */
  constructor(
    readonly ip: string,
    private readonly request: Span,
    readonly loggedStatus: number,
    private readonly details: Details = NO_DETAILS,
  ) {
    this.headers = details.headers ?? NO_HEADERS
    // A policy with functions gets the fields. It may keep the request until after its bytes are overwritten.
    if (details.fields !== undefined) this.requestLine()
  }

  /** The `key` function that `--key` stands for. */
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
    this.line ??= decoded(this.request)
    return this.line
  }
}
