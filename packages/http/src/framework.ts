import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2'
import type { Decision } from '@weirkit/core'
import type { HeaderSink } from './headers.js'
import type { Passages } from './passage.js'

export type RawRequest = IncomingMessage | Http2ServerRequest
export type RawResponse = ServerResponse | Http2ServerResponse

/** How to read one framework's requests. */
export interface RequestReader<Request> {
  /** Whether the `hook` option means anything to it. */
  readonly hasHooks?: boolean
  /** How to tell it of a proxy, for a warning. */
  readonly proxyAdvice: string
  rawRequest(request: Request): RawRequest
  /** The client's address as the framework sees it, unchecked. */
  address(request: Request): string | undefined
  trustsProxy(request: Request): boolean
  /** The path that the framework routes by, from the app's root, without the query. */
  path(request: Request): string
}

/** All that an adapter tells `Gate` about its framework. */
export interface Framework<Request, Response> extends RequestReader<Request>, HeaderSink<Response> {
  /** Matches a stack trace taken inside one of its request handlers. */
  readonly handlerFrame?: RegExp
  readonly passages: Passages
  rawResponse(response: Response): RawResponse
  /** Puts the decision where handlers look for it. */
  expose(request: Request, decision: Decision): void
}
