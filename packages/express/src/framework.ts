// @internal Express as the limiter sees it. Nest's adapter uses this too, so it doesn't import Express.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Decision } from '@weirkit/core'
import { pathsBelow, STRANGER, TOO_MANY_PROXIES } from '@weirkit/http'
import { CONTEXT, type SendingFramework } from '@weirkit/http/node'

/** Whether to believe the proxy at an address, so many hops from the app. */
type Trust = (address: string, hop: number) => boolean

interface ExpressApp {
  readonly settings?: { readonly 'trust proxy fn'?: Trust }
}

interface ExpressRequest extends IncomingMessage {
  readonly app: ExpressApp | undefined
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

let lastTrust: Trust | undefined
let lastTrustsEveryProxy = false

/** Express turns every form of its setting into a function. Each request asks, so the answer is kept. */
function trustsEveryProxy({ settings }: ExpressApp): boolean {
  const trust = settings?.['trust proxy fn']
  if (trust !== lastTrust) {
    lastTrustsEveryProxy = Boolean(trust?.(STRANGER, TOO_MANY_PROXIES))
    lastTrust = trust
  }
  return lastTrustsEveryProxy
}

export const expressFramework: SendingFramework<ExpressRequest, ServerResponse> = {
  proxyAdvice: "write `app.set('trust proxy', 1)`, with the number of your proxies",
  handlerFrame: /at Layer\.handle/,
  rawRequest: (request) => request,
  rawResponse: (response) => response,
  prepare(request) {
    if (SWAPPED_PROTOTYPES_ARE_SLOW) makeDictionary(request as object)
  },
  address: (request) => request.ip,
  appOf: (request) => request.app,
  trustsEveryProxy,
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
