import { type ExecutionContext, IntrinsicException } from '@nestjs/common'
import type { Action } from '@weirkit/http/node'

interface ResolveInfo {
  readonly path?: { readonly prev: unknown }
  readonly operation?: { readonly operation: string }
}

/** One call of a resolver. */
export interface Field {
  /** Whatever the GraphQL context holds as `req`. */
  readonly request: unknown
  readonly isRoot: boolean
  readonly isSubscription: boolean
}

/** `undefined` for a type resolver, which is given no field. */
export function fieldOf(context: ExecutionContext): Field | undefined {
  // These are the last two arguments of both a field's resolver and a federated reference's.
  const [shared, info] = context.getArgs().slice(-2) as [{ req?: unknown }?, ResolveInfo?]
  if (info?.path === undefined) return undefined
  return {
    request: shared?.req,
    isRoot: info.path.prev === undefined,
    isSubscription: info.operation?.operation === 'subscription',
  }
}

/**
 * A refusal as the error of one field, since others may have run. Nest doesn't log an
 * `IntrinsicException`, and would report an `HttpException` of 429 as an internal server error.
 */
export function fieldError(action: NonNullable<Action<never>>): Error {
  if (action.kind === 'gone') return new IntrinsicException('The response is already over.')
  const { code, status, message, retryAfter, decision } = action.rejection
  const extensions = { code, status, retryAfter }
  return Object.assign(new IntrinsicException(message), { code, status, decision, extensions })
}
