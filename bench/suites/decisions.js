import { inChild, interleave, median } from '../harness.js'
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

export async function run({ rounds }) {
  async function figure(title, inputs, targetsOf = () => []) {
    const subjects = Object.entries(inputs).map(([name, input]) => [name, () => inChild(SCRIPT, input)])
    const { rate: samples } = await interleave(Object.fromEntries(subjects), rounds)
    const of = (name) => median(samples[name])
    return { title, unit: 'million a second', better: 'higher', samples, targets: targetsOf(of) }
  }

  const everyone = (input) =>
    Object.fromEntries([SYNC, AWAITED, ...PEERS].map((subject) => [subject, { subject, ...input }]))
  const overPeers = (of, name, atLeast) => ({
    text: `${name} ÷ the faster peer`,
    value: of(name) / Math.max(...PEERS.map(of)),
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
    await figure('10,000 keys', everyone({ keys: 10_000 }), (of) => [
      overPeers(of, SYNC, 2),
      overPeers(of, AWAITED, 1.2),
    ]),
    await figure('10,000 keys, each call with a new string', everyone({ keys: 10_000, strings: 'fresh' })),
    await figure('1,000,000 keys', everyone({ keys: 1_000_000, windowMs: 3_600_000 }), (of) => [
      overPeers(of, SYNC, 1.4),
      overPeers(of, AWAITED, 1.4),
    ]),
    await figure(
      'Refusals, 10,000 keys',
      { ...everyone(spent), 'weirkit consumeSync, admitting': ours({ windowMs: spent.windowMs }) },
      (of) => [
        { text: 'refusals ÷ admissions', value: of(SYNC) / of('weirkit consumeSync, admitting'), atLeast: 1 },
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
