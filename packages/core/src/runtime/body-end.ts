import { backgroundTimer } from './timers.js'

/**
 * Returns a stream to read in place of `body`, and calls `onEnd` when that has been read to its end, has
 * been cancelled or has failed. A body that nobody starts to read ends after `unreadMs`, and stays
 * readable, so `onEnd` may be called again.
 */
export function watchBody(
  body: ReadableStream,
  unreadMs: number,
  onEnd: (delivered: boolean) => void,
  onUnread?: () => void,
): ReadableStream {
  const reader = body.getReader()
  const unread = backgroundTimer(() => {
    onUnread?.()
    onEnd(true)
  }, unreadMs)
  const cut = () => {
    clearTimeout(unread)
    onEnd(false)
  }
  reader.closed.catch(cut)

  async function pull(controller: ReadableStreamDefaultController) {
    clearTimeout(unread)
    const { done, value } = await reader.read()
    if (!done) return controller.enqueue(value)
    onEnd(true)
    controller.close()
  }
  function cancel(reason: unknown) {
    cut()
    return reader.cancel(reason)
  }
  // With no buffer, `pull` is called only when somebody really reads.
  return new ReadableStream({ pull, cancel }, { highWaterMark: 0 })
}
