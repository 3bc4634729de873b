import type { FastifyRequest, preHandlerHookHandler } from 'fastify'

/**
 * Gives a function that adds `hook` to the end of the `preHandler`s of a request's route, for this
 * request and all later ones, or returns false if it can't.
 *
 * Fastify's own way, `onRoute`, misses the routes that are declared before the plugin has loaded,
 * which is all of them unless `register` is awaited. So this finds the route's list of hooks itself.
 */
export function appender(hook: preHandlerHookHandler): (request: FastifyRequest) => boolean {
  // Each copy of Fastify in a process has a symbol of its own.
  let routeContext: symbol | undefined
  return (request) => {
    routeContext ??= Object.getOwnPropertySymbols(request).find(
      ({ description }) => description === 'fastify.context',
    )
    // Early releases of Fastify 4 have no such symbol, and keep the same object at `context`.
    const hooks: unknown = Reflect.get(request, routeContext ?? 'context')?.preHandler
    if (!Array.isArray(hooks)) return false
    if (!hooks.includes(hook)) hooks.push(hook)
    return true
  }
}
