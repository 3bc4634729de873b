// What a dashboard keeps, and whom it finds, under a flood of new keys. Needs --expose-gc.
import { createLimiter, memoryStore } from 'weirkit'
import { createDashboard } from 'weirkit/dashboard'
import { childInput, report } from '../harness.js'
import { address } from './limiters.js'
import { liveBytes } from './live-bytes.js'

const { floodKeys, keyLength } = childInput()
/** The ten heavy clients each send one call for this many of the flood's. */
const FLOOD_PER_HEAVY_CALL = 1000
const HEAVY = Array.from({ length: 10 }, (_, n) => `heavy-${n}`)

// The flood takes 55 minutes of the limiter's time, so that the whole of the dashboard's hour is filled.
const start = Date.UTC(2030, 0, 1)
let now = start
// A limit of 0 refuses every call. So both lists of clients fill, and the store keeps nothing that would be counted.
const limiter = createLimiter({ limit: 0, clock: () => now, store: memoryStore({ maxKeys: 1000 }) })
const before = await liveBytes()
const dashboard = createDashboard({ limiters: [limiter], authorize: () => true })

let mostBytes = 0
for (let n = 1; n <= floodKeys; n++) {
  now = start + (55 * 60_000 * n) / floodKeys
  limiter.consumeSync(address(n).padEnd(keyLength, 'x'))
  if (n % FLOOD_PER_HEAVY_CALL === 0) for (const id of HEAVY) limiter.consumeSync(id)
  if (n % 99_991 === 0) mostBytes = Math.max(mostBytes, (await liveBytes()) - before)
}

const command = { method: 'POST', headers: { 'Weirkit-Dashboard': '1' }, body: '{"action":"overview"}' }
const { busiest } = await (await dashboard.fetch(new Request('http://localhost/', command))).json()
report({ liveMb: mostBytes / 1e6, found: busiest.filter(({ client }) => HEAVY.includes(client.id)).length })
