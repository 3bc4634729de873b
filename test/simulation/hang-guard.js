// A seed that loops for ever never gives its thread back, so another thread names it and ends the process.
import { writeSync } from 'node:fs'
import { isMainThread, Worker, workerData } from 'node:worker_threads'

const PATIENCE_MS = 30_000

/** Returns a function to call with each seed as it starts. */
export function guardAgainstHangs() {
  const current = new Int32Array(new SharedArrayBuffer(4))
  new Worker(new URL(import.meta.url), { workerData: current }).unref()
  return (seed) => Atomics.store(current, 0, seed)
}

if (!isMainThread) {
  let last
  setInterval(() => {
    const seed = Atomics.load(workerData, 0)
    if (seed === last) {
      writeSync(1, `Seed ${seed} fails: it has not ended after ${PATIENCE_MS} ms.\n`)
      process.kill(process.pid, 'SIGKILL')
    }
    last = seed
  }, PATIENCE_MS)
}
