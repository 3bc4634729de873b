import type { RequestContext } from './context.js'
import type { HttpLimiter } from './limiter.js'
import type { PolicyOverride } from './routes/route-policy.js'

/** For a request that meets a limiter again: brings its policy up to date, and says whether to decide it anew. */
export function needsDeciding<Request>(
  { routes }: HttpLimiter<Request>,
  context: RequestContext<Request>,
  override: PolicyOverride<Request> | undefined,
): boolean {
  if (context.skipped) return false
  const before = context.policy
  // A deeper mount may bring another entry of the table into play.
  context.policy = routes.policyFor(context.request, before)
  return context.policy !== before || override !== undefined
}
