// What each runtime tells a handler beside the request. It comes in the handler's later arguments.
import { ON_WORKERS } from '@weirkit/core/internal'
import type { RawRequest, RawResponse } from '../connection/raw.js'

interface NodeBindings {
  readonly incoming?: RawRequest
  /** Absent for an upgrade. */
  readonly outgoing?: RawResponse
}

interface Bindings extends NodeBindings {
  /** Bun. */
  requestIP?(request: Request): { address: string } | null
  /** Deno. */
  readonly remoteAddr?: { readonly hostname?: string }
}

function bindingsIn(env: unknown): Bindings | undefined {
  // On Workers the second argument holds the app's own bindings, under any names.
  if (ON_WORKERS || typeof env !== 'object' || env === null) return undefined
  // Hono's convention for an app that has bindings of its own is to pass the runtime's as `server`.
  const { server } = env as { server?: Bindings }
  return server?.requestIP || server?.incoming || server?.remoteAddr ? server : env
}

/** The address of the other end of the connection, if the runtime tells it. */
export function peerAddress(request: Request, env: unknown): string | undefined {
  if (ON_WORKERS) return request.headers.get('cf-connecting-ip') ?? undefined
  const bindings = bindingsIn(env)
  if (bindings?.requestIP) return bindings.requestIP(request)?.address
  return bindings?.incoming?.socket?.remoteAddress ?? bindings?.remoteAddr?.hostname
}

/** The `node:http` objects behind a request, if Hono's Node server serves it. */
export function nodeBindings(env: unknown): Required<NodeBindings> | undefined {
  const bindings = bindingsIn(env)
  return bindings?.incoming?.socket && bindings.outgoing ? (bindings as Required<NodeBindings>) : undefined
}
