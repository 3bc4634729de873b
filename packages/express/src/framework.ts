// @internal Express as the limiter sees it. Nest's adapter uses this too, so it doesn't import Express.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Decision } from '@weirkit/core'
import { pathsBelow } from '@weirkit/http'
import { CONTEXT, type SendingFramework } from '@weirkit/http/node'

interface ExpressRequest extends IncomingMessage {
  readonly app: { get(setting: string): unknown }
  readonly ip: string | undefined
  readonly baseUrl: string
  readonly path: string
  readonly originalUrl: string
  rateLimit: Decision
}

const SCRATCH = Symbol('weirkit.scratch')
const SWAPPED_PROTOTYPES_ARE_SLOW = Number.parseInt(process.versions.v8, 10) < 13

/**
 * Express swaps each request's prototype. From then on, before Node 24, V8 builds a new hidden class
 * for every property added to it, and every cached access misses again, in later middleware too.
 * Deleting a property that isn't the last makes the request a dictionary, which has neither cost.
 */
function makeDictionary(request: { [CONTEXT]?: unknown; [SCRATCH]?: true }): void {
  request[SCRATCH] = true
  request[CONTEXT] ??= null
  delete request[SCRATCH]
}

export const expressFramework: SendingFramework<ExpressRequest, ServerResponse> = {
  proxyAdvice: "set Express's 'trust proxy' to the number of proxies in front of it",
  handlerFrame: /at Layer\.handle/,
  rawRequest: (request) => request,
  rawResponse: (response) => response,
  prepare(request) {
    if (SWAPPED_PROTOTYPES_ARE_SLOW) makeDictionary(request as object)
  },
  address: (request) => request.ip,
  trustsProxy: (request) => Boolean(request.app.get('trust proxy')),
  path({ baseUrl, path, originalUrl }) {
    // A mounted router sees both `/api` and `/api/` as `/`.
    return baseUrl !== '' && path === '/' && originalUrl[baseUrl.length] !== '/' ? baseUrl : baseUrl + path
  },
  otherPaths: (request) =>
    request.baseUrl === '' ? undefined : pathsBelow(request.baseUrl, request.baseUrl + request.path),
  setHeader: (response, name, value) => void response.setHeader(name, value),
  expose(request, decision) {
    request.rateLimit = decision
  },
  send(response, { rejection, contentType, body }) {
    response.statusCode = rejection.status
    response.setHeader('Content-Type', contentType)
    response.setHeader('Content-Length', Buffer.byteLength(body))
    response.end(body)
  },
}
