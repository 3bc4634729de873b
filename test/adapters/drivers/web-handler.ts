// The shared cases are written against `node:http`. This lets them drive a handler on the Web's types.
import { PassThrough, Readable } from 'node:stream'

/** The fields that the cases' `key`, `cost` and `skip` functions read. */
export const nodeFields = ({ headers, socket }) => ({ headers, socket, ip: socket.remoteAddress })

/**
 * Runs a case's handler. It reads the body through `request`, and what it writes to `res` becomes a
 * streamed `Response`, so that both pass through the adapter.
 *
 * @param input what the adapter gives to the user's functions
 */
export function runHandler(handler, { input, request, decision, incoming, outgoing }) {
  const { headers } = incoming
  const req = {
    headers,
    async *[Symbol.asyncIterator]() {
      yield* request.body ?? []
    },
  }
  return new Promise((resolve, reject) => {
    const written = new PassThrough()
    const res = {
      writeHead(status) {
        resolve(new Response(Readable.toWeb(written), { status }))
        return res
      },
      write: (chunk) => written.write(chunk),
      end: (chunk) => written.end(chunk),
      on: (event, listener) => outgoing.on(event, listener),
      once: (event, listener) => outgoing.once(event, listener),
      removeListener: (event, listener) => outgoing.removeListener(event, listener),
    }
    handler({ request: input, decision, req, res }).then((answer) => {
      if (answer) resolve(Response.json(answer.body, { status: answer.status }))
    }, reject)
  })
}

export const errorResponse = (error, headers) =>
  Response.json(
    { handled: error.message, rule: error.decision?.rule },
    { status: error.status ?? 500, headers },
  )
