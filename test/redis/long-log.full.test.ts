// The work of a call is measured as the entries that the script reads, by wrapping its `redis.call`.
import { describe, expect, test } from 'vitest'
import { START } from '../stores/rig.ts'
import { CHANGES, withClock } from './fake-time.ts'
import { startSingle } from './groups.ts'
import { clientOf, limiterOn, shared } from './rig.ts'
import { describeWith } from './servers.ts'

const ENTRIES = 20_000
const WINDOW_MS = 60_000
const KEY = `weirkit:v1:{qp}:api:api:sliding-log:${WINDOW_MS}:ann`

/** Makes a request fail once it has been given more than about 256 entries and their scores. */
const BOUNDED_READS = [
  /^local call, keys = redis.call, KEYS$/gm,
  `local keys, read = KEYS, 0
  local function call(name, ...)
    local result = redis.call(name, ...)
    if name == 'ZRANGEBYSCORE' then read = read + #result end
    if name == 'ZREMRANGEBYSCORE' then read = read + result end
    if read > 600 then error('too much work') end
    return result
  end`,
]

describeWith('Redis', 'a full sliding log of 20,000 entries', (binary) => {
  const group = shared(startSingle, binary)

  /** There is one unit in each millisecond from `START` on, and the clock is just after the last. */
  async function fullLog(name) {
    await group.server.call('FLUSHALL')
    const at = START + ENTRIES - 1
    const record = Buffer.alloc(58, 1).fill(0, 1)
    const fields = [at, ENTRIES * 1000, 0, ENTRIES * 1000, 7, at + WINDOW_MS]
    for (const [index, value] of fields.entries()) record.writeDoubleLE(value, 1 + index * 8)
    const entries = Array.from({ length: ENTRIES }, (_, i) => [START + i + WINDOW_MS, `${START + i}:1000`])
    await group.server.admin.zadd(KEY, [-1, record, ...entries.flat()])
    const clock = { now: START + ENTRIES }
    const client = withClock(await clientOf(name, group), () => clock.now, undefined, [
      ...CHANGES,
      BOUNDED_READS,
    ])
    const rule = { name: 'api', algorithm: 'sliding-log', limit: ENTRIES, window: WINDOW_MS }
    return { clock, limiter: limiterOn(client, rule) }
  }

  describe.each(['node-redis', 'ioredis'])('%s', (name) => {
    test('a wait is exact for 256 entries, and beyond that lasts until the log is empty', async () => {
      const { limiter } = await fullLog(name)
      const readyAt = async (cost) => (await limiter.consume('ann', cost)).resetAt - START - WINDOW_MS
      expect([await readyAt(1), await readyAt(256), await readyAt(257), await readyAt(19_999)]).toEqual([
        0, 255, 19_999, 19_999,
      ])
      expect(limiter.warnings).toEqual([])
    })

    test('entries that ended while the key was idle are dropped in steps, and the count is exact', async () => {
      const { clock, limiter } = await fullLog(name)
      clock.now = START + WINDOW_MS + 14_999
      expect(await limiter.consume('ann', 14_000)).toMatchObject({
        allowed: true,
        remaining: 1000,
        degraded: false,
      })
      expect(await group.server.call('ZCARD', KEY)).toBe(5002)
    })
  })
})
