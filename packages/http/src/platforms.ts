// Express and Fastify as `Gate` sees them. Each serves two adapters, its own and Nest's, so they are
// described here by shape, and neither is imported.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Decision } from '@weirkit/core'
import type { Framework, RawRequest, RawResponse } from './framework.js'
import { ON_REQUEST, PASSAGE, type Passages } from './passage.js'
import type { Refusal } from './refusal.js'
import { fillRoute } from './route-table.js'

export interface Platform<Request, Response> extends Framework<Request, Response> {
  send(response: Response, refusal: Extract<Refusal<never>, { kind: 'body' }>): void
}

interface ExpressRequest extends IncomingMessage {
  readonly app: { get(setting: string): unknown }
  readonly ip: string | undefined
  readonly baseUrl: string
  readonly path: string
  readonly originalUrl: string
  rateLimit: Decision
}

const SCRATCH = Symbol('weirkit.scratch')

/**
 * Express swaps each request's prototype. From then on, before Node 24, V8 builds a new hidden class
 * for every property added to it, and every cached access misses again, in later middleware too.
 * Deleting a property that isn't the last makes the request a dictionary, which has neither cost.
 */
const ON_EXPRESS_REQUEST: Passages = {
  get: (request) => Reflect.get(request, PASSAGE),
  set(request: { [PASSAGE]?: unknown; [SCRATCH]?: true }, passage) {
    request[SCRATCH] = true
    request[PASSAGE] = passage
    delete request[SCRATCH]
  },
}

export const expressPlatform: Platform<ExpressRequest, ServerResponse> = {
  proxyAdvice: "set Express's 'trust proxy' to the number of proxies in front of it",
  handlerFrame: /at Layer\.handle/,
  passages: Number.parseInt(process.versions.v8, 10) < 13 ? ON_EXPRESS_REQUEST : ON_REQUEST,
  rawRequest: (request) => request,
  rawResponse: (response) => response,
  address: (request) => request.ip,
  trustsProxy: (request) => Boolean(request.app.get('trust proxy')),
  path({ baseUrl, path, originalUrl }) {
    // A mounted router sees both `/api` and `/api/` as `/`.
    return baseUrl !== '' && path === '/' && originalUrl[baseUrl.length] !== '/' ? baseUrl : baseUrl + path
  },
  setHeader: (response, name, value) => void response.setHeader(name, value),
  expose(request, decision) {
    request.rateLimit = decision
  },
  send(response, { status, contentType, body }) {
    response.statusCode = status
    response.setHeader('Content-Type', contentType)
    response.setHeader('Content-Length', Buffer.byteLength(body))
    response.end(body)
  },
}

interface FastifyRequest {
  readonly raw: RawRequest
  readonly ip: string
  readonly ips?: string[] | undefined
  readonly url: string
  readonly params: unknown
  readonly routeOptions: { readonly url: string | undefined }
  rateLimit: Decision
}

interface FastifyReply {
  readonly raw: RawResponse
  header(name: string, value: string): unknown
  code(status: number): { type(contentType: string): { send(body: string): unknown } }
}

export const fastifyPlatform: Platform<FastifyRequest, FastifyReply> = {
  hasHooks: true,
  passages: ON_REQUEST,
  lowersHeaderNames: true,
  proxyAdvice: "set Fastify's `trustProxy` to the addresses of your proxies",
  rawRequest: (request) => request.raw,
  rawResponse: (reply) => reply.raw,
  address: (request) => request.ip,
  trustsProxy: (request) => request.ips !== undefined,
  path(request) {
    const { url } = request.routeOptions
    return url === undefined ? request.url.replace(/[?#].*/s, '') : fillRoute(url, request.params)
  },
  setHeader: (reply, name, value) => void reply.header(name, value),
  expose(request, decision) {
    request.rateLimit = decision
  },
  send: (reply, { status, contentType, body }) => void reply.code(status).type(contentType).send(body),
}
