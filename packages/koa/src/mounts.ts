// Where the limiter stands in a Koa app: inside koa-mount, which cuts its prefix off `ctx.path`, and inside
// a router of @koa/router, which doesn't.
import { pathsBelow } from '@weirkit/http'
import type { Context } from 'koa'

/** A route or a middleware of @koa/router. A middleware has no methods. */
interface Layer {
  readonly path: unknown
  readonly methods: readonly string[]
}

function innerPath(ctx: Context): string {
  try {
    return ctx.path ?? ''
  } catch {
    // A malformed target reaches no route, but is still a request to count.
    return ''
  }
}

function mountedPath(ctx: Context): string {
  return ctx.mountPath.replace(/\/$/, '') + innerPath(ctx)
}

/** The path from the app's root, or `ctx.path` where a rewrite has made that unknowable. */
export function fullPath(ctx: Context): string {
  const path = innerPath(ctx)
  if (ctx.mountPath === undefined) return path
  // Koa keeps only the innermost prefix, even after its mount is left. The URL that was sent has them all.
  const sent = ctx.originalUrl.replace(/^\w+:\/\/[^/]*|[?#].*/gs, '').replaceAll('\\', '/')
  return sent.endsWith(mountedPath(ctx)) || (path === '/' && sent.endsWith(ctx.mountPath)) ? sent : path
}

/** The path as it reads from each mount and router prefix around the limiter. */
export function pathsFromMounts(ctx: Context): string[] | undefined {
  const prefix = routerPrefix(ctx)
  const belowRouter = prefix ? pathsBelow(prefix, innerPath(ctx)) : undefined
  if (ctx.mountPath === undefined) return belowRouter
  const [full, inner] = [fullPath(ctx), innerPath(ctx)]
  const mounts = inner === '/' ? full : full.slice(0, -inner.length)
  return [...(full === inner ? [mountedPath(ctx)] : pathsBelow(mounts, full)), ...(belowRouter ?? [])]
}

/** The path of the running `router.use`, less its wildcard. On a single route, the router's own prefix. */
function routerPrefix({ routerPath, matched, router }: Context): string | undefined {
  if (typeof routerPath !== 'string') return undefined
  const isUse = matched?.some(({ path, methods }: Layer) => path === routerPath && methods.length === 0)
  return isUse ? routerPath.replace(/(\{\/\*|\((\.\*|\[\^|\?:)).*/, '') : router?.opts?.prefix
}
