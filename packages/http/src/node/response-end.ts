import type { Socket } from 'node:net'
import type { RawRequest, RawResponse } from './raw.js'

/** `setTimeout` fires at once for anything longer. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1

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

/**
 * Node hands the socket of an upgrade request over, and never closes it. A WebSocket plugin does, but
 * only once its own hook has run, which an earlier refusal prevents.
 */
export function closeIfUpgradeFails(request: RawRequest, response: RawResponse): void {
  if (!(request as { upgrade?: boolean }).upgrade) return
  response.once('finish', () => {
    if (response.statusCode !== 101) request.socket.destroySoon()
  })
}

/** Resolves to true after `delayMs`, or to false as soon as the client leaves. */
export function hold(request: RawRequest, response: RawResponse, delayMs: number): Promise<boolean> {
  return holdUnless((left) => onResponseEnd(request, response, left), delayMs)
}

/** Resolves to true after `delayMs`, or to false as soon as the listener given to `onLeave` is called. */
export function holdUnless(onLeave: (listener: () => void) => void, delayMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout
    const wait = (leftMs: number) => {
      const next = leftMs > MAX_TIMEOUT_MS ? () => wait(leftMs - MAX_TIMEOUT_MS) : () => resolve(true)
      timer = setTimeout(next, Math.min(leftMs, MAX_TIMEOUT_MS))
    }
    wait(delayMs)
    onLeave(() => {
      clearTimeout(timer)
      resolve(false)
    })
  })
}
