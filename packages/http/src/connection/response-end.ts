import type { Socket } from 'node:net'
import type { RawRequest, RawResponse } from './raw.js'

/** Whether the response has closed, or can never be delivered. */
export function isOver(request: RawRequest, response: RawResponse): boolean {
  if ('stream' in response) return response.stream.destroyed
  return response.destroyed || request.socket.destroyed === true
}

/** The callbacks of the responses that wait their turn on each socket. One listener serves them all. */
const queued = new WeakMap<Socket, Set<() => void>>()

function queueOf(socket: Socket): Set<() => void> {
  const known = queued.get(socket)
  if (known) return known
  const queue = new Set<() => void>()
  queued.set(socket, queue)
  socket.once('close', () => {
    for (const end of queue) end()
  })
  return queue
}

/** Calls `listener` once, when the response has ended or its client has left. */
export function onResponseEnd(
  request: RawRequest,
  response: RawResponse,
  listener: (aborted: boolean) => void,
): void {
  if (isOver(request, response)) {
    listener(!response.writableEnded)
    return
  }
  // A pipelined response has no socket until its turn, and emits nothing if the connection dies first.
  const queue = response.socket === null ? queueOf(request.socket) : undefined
  let ended = false
  const end = (aborted: boolean) => {
    if (ended) return
    ended = true
    queue?.delete(abandon)
    listener(aborted)
  }
  const abandon = () => end(true)
  queue?.add(abandon)
  response.once('close', () => end(!response.writableEnded))
  // Serverless wrappers emit only this event. In HTTP/2 it says nothing, since an abort emits it too.
  if (!('stream' in response)) response.once('finish', () => end(false))
}
