// One subject's memory and event-loop pauses. Needs --expose-gc.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { childInput, report } from '../harness.js'
import { address, buildLimiter, drive } from './limiters.js'
import { liveBytes } from './live-bytes.js'

const { subject, scenario, upTo } = childInput()
const MILLION = 1_000_000
const MB = 1e6

/** Watches the gaps between turns of the event loop, until the returned function is called. */
function watchPauses() {
  let [last, longestMs] = [performance.now(), 0]
  let turn = setImmediate(function look() {
    const now = performance.now()
    longestMs = Math.max(longestMs, now - last)
    last = now
    turn = setImmediate(look)
  })
  return () => {
    clearImmediate(turn)
    return longestMs
  }
}

/** New keys, a hundred to a turn of the event loop. */
async function flood(limiter, from, to) {
  for (let n = from; n < to; n += 100) {
    await drive(limiter, address, n, 100)
    await nextTurn()
  }
}

const scenarios = {
  async perKey() {
    const limiter = await buildLimiter(subject, { windowMs: 3_600_000 })
    const before = await liveBytes()
    // The store is the only owner of its keys, as in a server, whether it keeps the strings or copies of them.
    await drive(limiter, address, 0, MILLION)
    const withKeys = await liveBytes()
    const strings = new Array(MILLION).fill('')
    const withList = await liveBytes()
    for (let n = 0; n < MILLION; n++) strings[n] = address(n)
    const stringBytes = (await liveBytes()) - withList
    const bytesPerKey = (withKeys - before - stringBytes) / MILLION
    await limiter.decide(strings[0])
    return { bytesPerKey }
  },

  async flood() {
    const limiter = await buildLimiter(subject, { windowMs: 3_600_000 })
    const before = await liveBytes()
    const stop = watchPauses()
    await flood(limiter, 0, upTo)
    const pauseMs = stop()
    const liveMb = ((await liveBytes()) - before) / MB
    await limiter.decide('kept alive')
    return { pauseMs, liveMb, residentMb: process.memoryUsage.rss() / MB }
  },

  async expiry() {
    const windowMs = 5000
    const limiter = await buildLimiter(subject, { windowMs })
    const before = await liveBytes()
    // Start with a window, so that no subject drops keys before the last is in.
    await sleep(windowMs - (Date.now() % windowMs))
    const start = performance.now()
    await flood(limiter, 0, MILLION)
    const stop = watchPauses()
    await sleep(2 * windowMs + 2500 - (performance.now() - start))
    const pauseMs = stop()
    const leftMb = ((await liveBytes()) - before) / MB
    await limiter.decide('kept alive')
    return { pauseMs, leftMb }
  },
}

report(await scenarios[scenario]())
