import { byRound, sideBySide, startChild } from '../harness.js'
import { AWAITED, PEERS, SYNC } from '../local/limiters.js'

export const title = 'Decisions in memory'

const SCRIPT = new URL('../local/throughput.js', import.meta.url)
const ALGORITHMS = [
  'sliding-window',
  'fixed-window',
  'sliding-log',
  'token-bucket',
  'leaky-bucket',
  'calendar',
]

async function start(input) {
  const { ask, stop } = await startChild(SCRIPT, input)
  return { burst: () => ask({ calls: 50_000 }), stop }
}

export async function run({ rounds }) {
  async function figure(title, inputs, goals = []) {
    const samples = await sideBySide(inputs, start, { rounds, warmUps: 8, bursts: 21 })
    const targets = goals.map(({ text, ratio, atLeast }) => ({
      text,
      value: byRound(samples, ratio),
      atLeast,
    }))
    return { title, unit: 'million a second', better: 'higher', samples, targets }
  }

  const everyone = (input) =>
    Object.fromEntries([SYNC, AWAITED, ...PEERS].map((subject) => [subject, { subject, ...input }]))
  const overPeers = (name, atLeast) => ({
    text: `${name} ÷ the faster peer`,
    ratio: (of) => of(name) / Math.max(...PEERS.map(of)),
    atLeast,
  })
  const ours = (input) => ({ subject: SYNC, keys: 10_000, ...input })
  const spent = { keys: 10_000, limit: 1, windowMs: 86_400_000, refused: true }
  const rules = [
    { name: 'second', limit: 100_000, window: '1s' },
    { name: 'minute', limit: 100_000, algorithm: 'token-bucket' },
    { name: 'day', limit: 100_000, algorithm: 'calendar' },
  ]

  return [
    await figure('10,000 keys', everyone({ keys: 10_000 }), [overPeers(SYNC, 2), overPeers(AWAITED, 1.2)]),
    await figure('10,000 keys, each call with a new string', everyone({ keys: 10_000, strings: 'fresh' }), [
      overPeers(SYNC),
      overPeers(AWAITED),
    ]),
    await figure('1,000,000 keys', everyone({ keys: 1_000_000, windowMs: 3_600_000 }), [
      overPeers(SYNC, 1.4),
      overPeers(AWAITED, 1.4),
    ]),
    await figure(
      'Refusals, 10,000 keys',
      { ...everyone(spent), 'weirkit consumeSync, admitting': ours({ windowMs: spent.windowMs }) },
      [
        {
          text: 'refusals ÷ admissions',
          ratio: (of) => of(SYNC) / of('weirkit consumeSync, admitting'),
          atLeast: 1,
        },
      ],
    ),
    await figure(
      "New keys after the first 1,000,000 (weirkit's store is full, and evicts)",
      everyone({ keys: 1_000_000, windowMs: 3_600_000, strings: 'unseen' }),
    ),
    await figure('Each algorithm, consumeSync over 10,000 keys', {
      ...Object.fromEntries(
        ALGORITHMS.map((algorithm) => [`weirkit ${algorithm}`, ours({ options: { algorithm } })]),
      ),
      'weirkit, three rules at once': ours({ options: { rules } }),
    }),
  ]
}
