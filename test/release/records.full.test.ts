// Redis keeps its own time, so each time in a record is pinned by its distance from another.
// test/redis/layout.full.test.ts has records that are read at a fixed time.
import { describe, expect, test } from 'vitest'
import { startSingle } from '../redis/groups.ts'
import { shared } from '../redis/rig.ts'
import { describeWith } from '../redis/servers.ts'
import { BUILDS, CURRENT, expectAsReleased, recorded } from './builds.ts'
import { keysAfter, onRedis } from './redis.ts'

const HOUR = 3_600_000
const DAY = 24 * HOUR
const startOf = (spanMs, offsetMs) => (time) => time - ((time + offsetMs) % spanMs)

/** Each rule, and the start of its period where it has one. */
const RULES = {
  'sliding-window': [{ window: 366 * DAY }, startOf(366 * DAY, 0)],
  'fixed-window': [{ window: 366 * DAY }, startOf(366 * DAY, 0)],
  'sliding-log': [{ window: '1h' }],
  'token-bucket': [{ window: '1h', burst: 9 }],
  'leaky-bucket': [{ window: '1h', burst: 9 }],
  calendar: [{ timeZone: 'Asia/Tokyo' }, startOf(DAY, 9 * HOUR)],
  concurrency: [{ lease: '10m' }],
}

const HISTORIES = {
  charged: (limiter) => limiter.consume('ann'),
  banned: (limiter) => limiter.ban('ann', '2h'),
  async 'locked out'(limiter) {
    await limiter.consume('ann')
    await limiter.consume('ann')
  },
}

describeWith('Redis', 'the records in Redis', (binary) => {
  const group = shared(startSingle, binary)

  async function read(key, periodStart) {
    const { admin } = group.server
    const type = await admin.type(key)
    const [bytes] =
      type === 'zset' ? await admin.zrangebyscoreBuffer(key, -1, -1) : [await admin.getBuffer(key)]
    const [at, used, carry, rate, epoch, expiresAt, bannedUntil] = [1, 9, 17, 25, 33, 41, 49].map((offset) =>
      bytes.readDoubleLE(offset),
    )
    expect(Math.abs(at - Date.now())).toBeLessThan(60_000)
    expect(await admin.call('PEXPIRETIME', key)).toBe(expiresAt)
    const flat = type === 'zset' ? await admin.zrangebyscore(key, 0, '+inf', 'WITHSCORES') : []
    const entries = []
    for (let index = 0; index < flat.length; index += 2) {
      const member = flat[index].replace(/^[^:]+/, (label) => (label === String(at) ? '<at>' : '<holder>'))
      entries.push(`${member} until at + ${flat[index + 1] - at}`)
    }
    return {
      type,
      length: bytes.length,
      format: bytes[0],
      used,
      carry,
      rate,
      epoch: Number.isSafeInteger(epoch) && epoch > 0 ? 'positive' : epoch,
      expiresAt:
        used > 0 && periodStart ? `start + ${expiresAt - periodStart(at)}` : `at + ${expiresAt - at}`,
      bannedUntil: bannedUntil && `at + ${bannedUntil - at}`,
      strikes: bytes[57],
      entries,
    }
  }

  describe.for(BUILDS)('in $title', (build) => {
    test.for(Object.keys(HISTORIES))('a key that was %s', async (history) => {
      const { limiter } = await onRedis(build, group)
      const records = {}
      for (const [algorithm, [rule, periodStart]] of Object.entries(RULES)) {
        const subject = limiter({
          rules: [{ name: 'a', algorithm, limit: 7, cost: 5.5, ban: ['3h', '5h'], ...rule }],
        })
        const keys = await keysAfter(group, () => HISTORIES[history](subject))
        records[algorithm] = await Promise.all(keys.map((key) => read(key, periodStart)))
      }
      const name = `records-${history.replace(' ', '-')}`
      if (build !== CURRENT || history !== 'locked out') return expectAsReleased(name, records)
      // The release cleared the count at a lockout. Now the record has both its count and its ban.
      const charged = recorded('records-charged')
      for (const [algorithm, [{ bannedUntil, strikes }]] of Object.entries(recorded(name))) {
        const [{ type, length, format, rate, epoch }] = charged[algorithm]
        const used = expect.closeTo(5500, -2)
        expect(records[algorithm]).toMatchObject([
          { type, length, format, used, rate, epoch, bannedUntil, strikes },
        ])
      }
    })
  })
})
