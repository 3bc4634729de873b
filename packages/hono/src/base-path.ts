import type { Context } from 'hono'

/** The routes that a request matched, as Hono's router gives them. */
type MatchResult = [[[handler: unknown, route: { basePath?: string }], unknown][]]

/**
 * The base path of the running middleware. Hono keeps it behind the only symbol of its requests. The helper
 * in `hono/route` reads the same, but throws if the app loaded Hono as CommonJS and weirkit as ESM.
 */
function basePathOf({ req }: Context): string | undefined {
  const [symbol] = Object.getOwnPropertySymbols(Object.getPrototypeOf(req))
  const matched = symbol && (Reflect.get(req, symbol) as MatchResult | undefined)
  return matched?.[0]?.[req.routeIndex]?.[0]?.[1]?.basePath
}

/** The path as the routes beside the limiter spell it, if they are under `basePath` or in a sub-app. */
export function pathBelowBase(c: Context): string | undefined {
  const base = basePathOf(c)
  if (base === undefined || base === '/') return undefined
  // The base may have parameters, so its segments are counted and not compared.
  const depth = base.split('/').filter(Boolean).length
  return `/${c.req.path
    .split('/')
    .slice(depth + 1)
    .join('/')}`
}
