// @internal Fastify as the limiter sees it. Nest's adapter uses this too, so it doesn't import Fastify.
import type { Decision } from '@weirkit/core'
import type { RawRequest, RawResponse, SendingFramework } from '@weirkit/http/node'
import { fillRoute } from './route-path.js'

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

export const fastifyFramework: SendingFramework<FastifyRequest, FastifyReply> = {
  hooks: ['onRequest', 'preValidation', 'preHandler'],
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
  send: (reply, { rejection, contentType, body }) =>
    void reply.code(rejection.status).type(contentType).send(body),
}
