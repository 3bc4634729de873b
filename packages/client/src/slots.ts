import type { Decision } from '@weirkit/core'
import { ignore, type Warnings, watchBody } from '@weirkit/core/internal'

/** Frees a call's slots. Nobody is left to be told of a failure, and a lease ends by itself. */
export function release(decision: Decision): void {
  decision.release().catch(ignore)
}

/** Returns the response to hand on, and frees the call's slots when its body ends or is left unread for a lease. */
export function releaseAtEnd(
  response: Response,
  decision: Decision,
  leaseMs: number,
  warnings: Warnings,
): Response {
  const { body, headers, status, statusText, ok, url, redirected, type } = response
  if (body === null || headers.get('content-length') === '0') {
    release(decision)
    return response
  }
  const watched = watchBody(
    body,
    leaseMs,
    () => release(decision),
    () =>
      warnings.once(
        'WEIRKIT_BODY_UNREAD',
        "Nobody read from a response's body for a whole `lease`. Its concurrency slot is now free, but other calls may have waited that long. Read each body to its end, or cancel it, before you wait for other responses.",
      ),
  )
  // The constructor takes no URL, and refuses statuses that some servers do send.
  const copy = new Response(watched, { headers, status: Math.min(status, 599) })
  return withFields(copy, { status, statusText, ok, url, redirected, type })
}

function withFields(response: Response, fields: Partial<Response>): Response {
  const clone = () => withFields(Response.prototype.clone.call(response), fields)
  for (const [name, value] of Object.entries({ ...fields, clone })) {
    Object.defineProperty(response, name, { value, configurable: true })
  }
  return response
}
