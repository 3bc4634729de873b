// Fills a queue with calls and lets it drain. Reports the CPU time and the memory of one call.
import { childInput, report } from '../harness.js'

const { subject, limitedBy, waiting, calls } = childInput()

/** A rate that is high enough for a short run, and still keeps most calls waiting. */
const PER_WINDOW = 500
const WINDOW_MS = 10

const QUEUES = {
  async weirkit() {
    const { createLimiter } = await import('weirkit')
    const rule = {
      rate: { algorithm: 'fixed-window', limit: PER_WINDOW, window: WINDOW_MS },
      slots: { algorithm: 'concurrency', limit: 10 },
    }
    const limiter = createLimiter({ ...rule[limitedBy], maxWaiting: 1_000_000 })
    return (work) => limiter.run('key', work)
  },
  async 'p-queue'() {
    const { default: PQueue } = await import('p-queue')
    const queue = new PQueue(
      { rate: { intervalCap: PER_WINDOW, interval: WINDOW_MS }, slots: { concurrency: 10 } }[limitedBy],
    )
    return (work) => queue.add(work)
  },
  async bottleneck() {
    const { default: Bottleneck } = await import('bottleneck')
    const rate = {
      reservoir: PER_WINDOW,
      reservoirRefreshAmount: PER_WINDOW,
      reservoirRefreshInterval: WINDOW_MS,
    }
    const limiter = new Bottleneck(
      { rate: { ...rate, heartbeatInterval: WINDOW_MS }, slots: { maxConcurrent: 10 } }[limitedBy],
    )
    return (work) => limiter.schedule(work)
  },
  /** The least that any queue must keep for a call. It keeps no limit and no order, only the same pace. */
  async 'bare promises'() {
    const starts = []
    const later = limitedBy === 'rate' ? () => setTimeout(drain, WINDOW_MS) : () => queueMicrotask(drain)
    function drain() {
      for (const start of starts.splice(limitedBy === 'rate' ? -PER_WINDOW : -10)) start()
      if (starts.length > 0) later()
    }
    return (work) => new Promise((start) => starts.push(start) === 1 && later()).then(work)
  },
}

const run = await QUEUES[subject]()
const work = async () => {}
const fill = (count) => Array.from({ length: count }, () => run(work))

function liveBytes() {
  globalThis.gc()
  return process.memoryUsage().heapUsed
}

async function microsecondsPerCall(count) {
  const before = process.cpuUsage()
  for (let done = 0; done < count; done += waiting) await Promise.all(fill(waiting))
  const { user, system } = process.cpuUsage(before)
  return (user + system) / count
}

// Bottleneck's own timer doesn't keep a process alive.
setInterval(() => {}, 1000)
await microsecondsPerCall(calls / 2)
const cpu = await microsecondsPerCall(calls)
const empty = liveBytes()
const held = fill(Math.min(calls, 20_000))
report({ cpu, bytes: (liveBytes() - empty) / held.length })
