import { isRecord, optionError } from '@weirkit/core/internal/options'
import type { RoutePolicies, RoutePolicy } from '@weirkit/http'
import type { PolicyOverride } from '@weirkit/http/web'

/** Reads the `route` argument of `wrap`. */
export function routeOverride(
  routes: RoutePolicies<Request>,
  route: unknown,
): PolicyOverride<Request> | undefined {
  if (route === undefined) return undefined
  if (isRecord(route) && (route.limit !== undefined || route.rules !== undefined)) {
    if (route.name === undefined) {
      throw optionError(
        "A limit given to `wrap` needs a `name` to keep its count under, like { name: 'login', limit: 5 }.",
      )
    }
    const own = routes.declare(route, '', 'route')
    if (route.replace) return () => own
    // What the table limits stays limited. An entry that only exempts or sets a cost gives way.
    return (policy) =>
      policy.rules.every((rule) => own.rules.includes(rule)) ? own : routes.tighten(own, policy)
  }
  // This checks the route. If it names only a cost, the limits that the table gives its path still apply.
  const declared = routes.declare(route, '', 'route')
  if (route === false) return () => declared
  const cost = isRecord(route) ? route.cost : route
  return cost === undefined ? undefined : routes.costOverride(cost)
}

/** Lets a policy by only if it needs nothing done when the response ends. */
export function requireNoOutcome(policy: RoutePolicy<Request>): RoutePolicy<Request> {
  if (policy.rules.some((rule) => rule.count !== undefined)) {
    throw optionError(
      "`check` can't see the response, so it can't apply `count`. Use `wrap`, or call `decision.settle(0)` yourself.",
    )
  }
  if (policy.costsByBody && !policy.needsLength) {
    throw optionError(
      "`check` can't count a body of unknown length. Use `wrap`, or add `unknownLength: 'refuse'` to the cost.",
    )
  }
  return policy
}
