import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { onTestFinished } from 'vitest'
import { createLimiter } from 'weirkit'
import { threadStore } from 'weirkit/workers'
import { START } from '../../stores/rig.ts'

/** A store, a fake clock and some words, shared with the real threads that `start` sets to a job. */
export function sharedStore() {
  const store = threadStore({ maxKeys: 50_000 })
  const clock = new BigInt64Array(new SharedArrayBuffer(8)).fill(BigInt(START))
  const words = new Int32Array(new SharedArrayBuffer(4096))

  function start(job, input) {
    const workerData = { job, handle: store.handle, clock, words, input }
    const worker = new Worker(new URL('./jobs.js', import.meta.url), { workerData, execArgv: [] })
    onTestFinished(() => void worker.terminate())
    return { worker, message: once(worker, 'message').then(([message]) => message) }
  }

  return {
    words,
    start,
    setTime: (time) => Atomics.store(clock, 0, BigInt(time)),
    open: (options) => createLimiter({ store, clock: () => Number(Atomics.load(clock, 0)), ...options }),
    /** Four threads do a job at once. `input` may be a function of the thread's number. */
    race: (job, input) =>
      Promise.all(
        [0, 1, 2, 3].map(
          (index) =>
            start(job, { threads: 4, ...(typeof input === 'function' ? input(index) : input) }).message,
        ),
      ),
  }
}

export const sum = (items, field) => items.reduce((total, item) => total + item[field], 0)
