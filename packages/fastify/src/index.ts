import type { Decision } from '@weirkit/core'
import {
  asError,
  type Controls,
  fastifyPlatform,
  Gate,
  type Hook,
  type HttpOptions,
  PASSAGE,
  type Passage,
  type Plan,
  type Route,
  type Verdict,
} from '@weirkit/http'
import type { FastifyInstance, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify'
import fastifyPlugin from 'fastify-plugin'
import { RoutePlans } from './route-plans.js'

export type { RateLimitError } from '@weirkit/http'

type Handler = [request: FastifyRequest, reply: FastifyReply]
type Done = (error?: Error) => void

interface HookOption {
  /** When the limiter runs: later, to see the parsed body or the user. Default `'onRequest'`. */
  hook?: Hook | undefined
}

export type RateLimitOptions = HttpOptions<FastifyRequest, FastifyReply, Handler, HookOption>

declare module 'fastify' {
  interface FastifyInstance {
    rateLimit: Controls<FastifyRequest>
  }
  interface FastifyRequest {
    /** The decision of the last limiter that saw this request. */
    rateLimit: Decision
  }
  interface FastifyContextConfig {
    /** `false` to exempt the route, its cost, or a limit of its own. It wins over `routes`. */
    rateLimit?: Route<FastifyRequest, FastifyReply, HookOption> | undefined
  }
}

// `done` is never called after a refusal: that is what keeps the handler from running.
async function follow(
  pending: Verdict<Handler> | Promise<Verdict<Handler>>,
  [request, reply]: Handler,
  done: Done,
) {
  try {
    const verdict = pending instanceof Promise ? await pending : pending
    if (verdict === undefined) done()
    else if (verdict.kind === 'error') done(verdict.error)
    else if (verdict.kind === 'body') fastifyPlatform.send(reply, verdict)
    else if (verdict.kind === 'custom') {
      // Like a handler, the function may send the reply itself or return its payload.
      const payload = await verdict.respond(request, reply.code(verdict.status))
      if (payload !== undefined && !reply.sent) reply.send(payload)
    }
  } catch (error) {
    // Fastify would keep the 429 that a `respond` function was given.
    reply.code(500)
    done(asError(error))
  }
}

async function plugin(app: FastifyInstance, options: RateLimitOptions): Promise<void> {
  // These three are options of `register` itself.
  const { prefix: _, logLevel: __, logSerializers: ___, ...own } = options as Record<string, unknown>
  const gate = Gate.build<FastifyRequest, FastifyReply, Handler>(own, fastifyPlatform)
  const routes = new RoutePlans(gate.rulebook)
  const controls = gate.controls(planOf)

  /** A route's config belongs to the innermost limiter around it, so it can't lift an outer one's limit. */
  function planOf(request: FastifyRequest): Plan<FastifyRequest> | undefined {
    const { config } = request.routeOptions
    if (config?.rateLimit === undefined || request.server.rateLimit !== controls) return undefined
    return routes.planOf(config)
  }

  function admit(passage: Passage<FastifyRequest, FastifyReply>, done: Done): void {
    let verdict: ReturnType<typeof gate.admit>
    try {
      verdict = gate.admit(passage)
    } catch (error) {
      done(asError(error))
      return
    }
    if (verdict === undefined) done()
    else follow(verdict, [passage.visit.request, passage.response], done)
  }

  if (!Object.hasOwn(app, 'rateLimit')) app.decorate('rateLimit', controls)
  for (const property of ['rateLimit', PASSAGE]) {
    if (!app.hasRequestDecorator(property)) app.decorateRequest(property, null)
  }

  // Only so that a mistake throws at start-up: requests find routes declared before the plugin too.
  app.addHook('onRoute', ({ method, url, config }) => routes.read(method, url, config?.rateLimit))
  app.addHook('onRequest', (request, reply, done) => {
    const passage = gate.enter(request, reply, planOf(request))
    if (passage.plan.hook === 'onRequest') admit(passage, done)
    else done()
  })
  const later = (hook: Hook) => (request: FastifyRequest, _reply: FastifyReply, done: Done) => {
    const passage = gate.passageOf(request)
    if (passage?.plan.hook === hook) admit(passage, done)
    else done()
  }
  app.addHook('preValidation', later('preValidation'))
  app.addHook('preHandler', later('preHandler'))
  app.addHook('onClose', controls.close)
}

/**
 * The rate limiting plugin. With no options it allows each client 100 requests a minute.
 *
 * @example
 * await app.register(rateLimit, { limit: 60 })
 * app.get('/report', { config: { rateLimit: { cost: 20 } } }, handler)
 */
export const rateLimit: FastifyPluginAsync<RateLimitOptions> = fastifyPlugin(plugin, {
  name: 'weirkit',
  fastify: '5.x',
})

export default rateLimit
