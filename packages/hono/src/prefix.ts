import { pathsBelow } from '@weirkit/http'
import type { Context } from 'hono'

interface Route {
  readonly path: string
  readonly basePath?: string
}

/** The routes that a request matched, as Hono's router gives them. */
type MatchResult = [[[handler: unknown, route: Route], unknown][]]

/**
 * The route of the running middleware. Hono keeps it behind the only symbol of its requests. The helpers
 * in `hono/route` read the same, but throw if the app loaded Hono as CommonJS and weirkit as ESM.
 */
function routeOf({ req }: Context): Route | undefined {
  const [symbol] = Object.getOwnPropertySymbols(Object.getPrototypeOf(req))
  const matched = symbol && (Reflect.get(req, symbol) as MatchResult | undefined)
  return matched?.[0]?.[req.routeIndex]?.[0]?.[1]
}

/** The path without the limiter's prefix: that of a `basePath`, of a sub-app, or of `app.use('/api/*')`. */
export function pathsBelowPrefix(c: Context): string[] | undefined {
  const route = routeOf(c)
  const prefix = route?.path.endsWith('*') ? route.path.slice(0, -1) : route?.basePath
  return prefix === undefined || prefix === '/' ? undefined : pathsBelow(prefix, c.req.path)
}
