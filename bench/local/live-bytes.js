import { setImmediate as nextTurn } from 'node:timers/promises'

/** Live bytes: the heap, and typed arrays outside it. Needs --expose-gc. */
export async function liveBytes() {
  for (let i = 0; i < 3; i++) {
    globalThis.gc()
    await nextTurn()
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}
