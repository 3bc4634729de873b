// Translates Node's requests and the Web's to and from the handler's.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Handler } from './handler.js'
import { HttpError } from './http-error.js'

export async function serveNode(
  handler: Handler,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const header = (name: string) => request.headers[name]?.toString()
  const { status, headers, body } = await handler.answer({
    request,
    method: request.method,
    host: header('host') ?? header(':authority'),
    header,
    // A stream that is destroyed takes its socket along, and the 413 could then not be sent.
    body: () => (request.readableEnded ? parsedBody(request) : request.iterator({ destroyOnReturn: false })),
  })
  // The app may have answered meanwhile, after a timeout or from inside `authorize`.
  if (response.headersSent) return
  // The app's CORS middleware must not let another origin read this.
  for (const name of response.getHeaderNames()) {
    if (name.startsWith('access-control-')) response.removeHeader(name)
  }
  // Closing the connection is the only way not to receive the rest of the body.
  if (status === 413 && request.httpVersionMajor === 1) response.setHeader('Connection', 'close')
  response.writeHead(status, headers).end(body)
}

/** The body of a request that the app's parser has read already. */
function parsedBody({ body }: IncomingMessage & { body?: unknown }): Uint8Array[] {
  if (body === undefined) {
    throw new HttpError(
      400,
      "The request's body was read before the dashboard got it. Mount the dashboard earlier, or put the body in `request.body`.",
    )
  }
  if (body instanceof Uint8Array) return [body]
  return [new TextEncoder().encode(typeof body === 'string' ? body : JSON.stringify(body))]
}

export async function serveWeb(handler: Handler, request: Request): Promise<Response> {
  const { status, headers, body } = await handler.answer({
    request,
    method: request.method,
    host: request.headers.get('host') ?? new URL(request.url).host,
    header: (name) => request.headers.get(name) ?? undefined,
    body: () => request.body?.values({ preventCancel: true }) ?? [],
  })
  return new Response(request.method === 'HEAD' ? null : body, { status, headers })
}
