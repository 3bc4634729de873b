// A made-up shop with made-up customers, so that the dashboard has something to show. The limiter is real.
import { rateLimit } from 'weirkit/fetch'

const HOUR_MS = 3_600_000
const REGULARS = 'acme globex initech umbrella hooli stark wayne wonka tyrell soylent'.split(' ')

/**
 * Who calls, and how often a minute, given how many minutes ago it is.
 * @type {{ id?: string, ip: string, path?: string, perMinute: (minutesAgo: number) => number }[]}
 */
const CALLERS = [
  ...REGULARS.map((id, rank) => ({
    id,
    ip: `192.0.2.${rank + 1}`,
    perMinute: (/** @type {number} */ ago) => (18 / (rank + 1.5)) * (1 + 0.3 * Math.sin(ago / 7)),
  })),
  { id: 'nightly-sync', ip: '192.0.2.80', perMinute: (ago) => (ago < 14 ? 55 : 1) },
  { ip: '203.0.113.24', perMinute: (ago) => (ago > 33 && ago < 40 ? 50 : 0) },
  { ip: '203.0.113.57', perMinute: (ago) => (ago > 35 && ago < 38 ? 45 : 0) },
  { ip: '198.51.100.9', path: '/login', perMinute: (ago) => (ago < 22 ? 4 : 0) },
]

/** The shop's limiter. `start` plays the past hour's traffic, and the callers then go on until the process ends. */
export function openShop() {
  const now = Date.now()
  /**
   * While the past hour is played, the time that it has reached.
   * @type {number | undefined}
   */
  let playedTo = now - HOUR_MS
  const limiter = rateLimit({
    name: 'shop',
    overrides: true,
    clock: () => playedTo ?? Date.now(),
    key: { header: 'x-customer' },
    // These ids are names and no secrets, so the dashboard may show them whole.
    label: (id) => id,
    address: (request) => request.headers.get('x-address') ?? undefined,
    rules: [
      { name: 'burst', limit: 30, window: '1m' },
      { name: 'hourly', limit: 600, window: '1h', algorithm: 'sliding-log' },
    ],
    routes: { '/login': { name: 'login', key: 'ip', limit: 5, window: '10m', ban: ['10m', '1h'] } },
  })

  /** @param {number} minutesAgo */
  async function playSecond(minutesAgo) {
    for (const { id = '', ip, path = '/products', perMinute } of CALLERS) {
      const headers = { 'x-customer': id, 'x-address': ip }
      for (let calls = perMinute(minutesAgo) / 60; calls > Math.random(); calls--) {
        await limiter.check(new Request(`http://shop.example${path}`, { headers }))
      }
    }
  }

  return {
    limiter,
    async start() {
      for (let at = now - HOUR_MS; at < now; at += 1000) {
        playedTo = at
        await playSecond((now - at) / 60_000)
      }
      playedTo = undefined
      await limiter.overrides.set({
        id: 'globex',
        rule: 'hourly',
        limit: 5000,
        duration: '7d',
        note: 'Launch week, ticket 812',
      })
      await limiter.overrides.set({
        ip: '203.0.113.0/24',
        block: true,
        duration: '30d',
        note: 'Scraping the catalogue',
      })
      setInterval(playSecond, 1000, 0).unref()
    },
  }
}
