// What the threads of a test do. `workerData` names the job and gives its input.
import { parentPort, workerData } from 'node:worker_threads'
import { createLimiter } from 'weirkit'
import { threadStore } from 'weirkit/workers'

const { job, handle, clock, words, input } = workerData
const store = threadStore({ handle })
const open = (options) => createLimiter({ store, clock: () => Number(Atomics.load(clock, 0)), ...options })

/** Waits until all the threads are here, so that their calls really race. */
function startTogether(threads) {
  Atomics.add(words, 0, 1)
  Atomics.notify(words, 0)
  for (let here = Atomics.load(words, 0); here < threads; here = Atomics.load(words, 0))
    Atomics.wait(words, 0, here)
}

const JOBS = {
  /** Counts what passed, in all and by `resetAt`. Moves the clock by `tickMs` after every ten calls. */
  spend({ threads, options, calls, keys = 1, tickMs = 0, byReset = false }) {
    const limiter = open(options)
    const windows = {}
    let passed = 0
    startTogether(threads)
    for (let call = 0; call < calls; call++) {
      const { allowed, resetAt } = limiter.consumeSync(`k${call % keys}`)
      if (allowed) passed++
      if (byReset) {
        windows[resetAt] ??= { passed: 0, refused: 0 }
        windows[resetAt][allowed ? 'passed' : 'refused']++
      }
      if (tickMs > 0 && call % 10 === 9) Atomics.add(clock, 0, BigInt(tickMs))
    }
    return { passed, windows }
  },

  /** Takes and gives back, and reports the most that were ever inside at once. */
  async takeTurns({ threads, options, calls }) {
    const limiter = open(options)
    let passed = 0
    let mostInside = 0
    startTogether(threads)
    for (let call = 0; call < calls; call++) {
      const decision = limiter.consumeSync('k0')
      if (!decision.allowed) continue
      passed++
      mostInside = Math.max(mostInside, Atomics.add(words, 1, 1) + 1)
      await null
      Atomics.sub(words, 1, 1)
      await decision.settle(0)
    }
    return { passed, mostInside }
  },

  /**
   * Calls until it is terminated or told to stop. Word 0 is the number of victims at work, or -1 to
   * stop; word 1 the round; word 2 what `pair` has admitted; and from word 3, what `tight` has in each round.
   */
  hammer({ pair, tight, victim }) {
    const limiters = { pair: open(pair), tight: open(tight) }
    let calls = 0
    for (; Atomics.load(words, 0) >= 0; calls++) {
      if (victim && calls === 20) parentPort.postMessage('working')
      // Leaves the processor to the threads that are starting.
      if (!victim) Atomics.wait(words, 0, 0)
      const round = Atomics.load(words, 1)
      if (limiters.pair.consumeSync('k').allowed) Atomics.add(words, 2, 1)
      if (limiters.tight.consumeSync(round).allowed) Atomics.add(words, 3 + round, 1)
    }
    return { calls }
  },

  /** Takes slots, and stays. */
  hold({ options, calls }) {
    const limiter = open(options)
    parentPort.on('message', () => {})
    return Array.from({ length: calls }).filter(() => limiter.consumeSync('k0').allowed).length
  },
}

parentPort.postMessage(await JOBS[job](input))
