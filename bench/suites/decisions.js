import { byRound, eachAlone } from '../harness.js'
import { AWAITED, PEERS, SYNC } from '../local/limiters.js'

export const title = 'Decisions in memory'
export const method =
  'One call after another for 1.2 s, after a warm-up, with IPv4 addresses as keys. weirkit uses its default sliding window. The peers have a fixed window and only an awaited call, and rate-limiter-flexible has no key prefix. Here a bucket is whole again between two calls of a key.'

const SCRIPT = new URL('../local/throughput.js', import.meta.url)
const ALGORITHMS = [
  'sliding-window',
  'fixed-window',
  'sliding-log',
  'token-bucket',
  'leaky-bucket',
  'calendar',
]
const THREE_RULES = [
  { name: 'second', limit: 100_000, window: '1s' },
  { name: 'minute', limit: 100_000, algorithm: 'token-bucket' },
  { name: 'day', limit: 100_000, algorithm: 'calendar' },
]
const [BUCKET, WINDOW] = ['weirkit token-bucket', 'weirkit sliding-window']
const FEW = { keys: 10_000 }
const MANY = { keys: 1_000_000, windowMs: 3_600_000 }

const everyone = (input) =>
  Object.fromEntries([SYNC, AWAITED, ...PEERS].map((subject) => [subject, { subject, ...input }]))
const withOptions = (options) => ({ subject: SYNC, ...FEW, options })

/**
 * `atLeast` holds the targets, as multiples of the faster peer's rate, or for the bucket of the sliding
 * window's. Slow parts take fewer rounds.
 */
const PARTS = [
  { title: '10,000 keys, reused strings', inputs: everyone(FEW), atLeast: { [SYNC]: 1.5 } },
  {
    title: '10,000 keys, a new string each call',
    inputs: everyone({ ...FEW, strings: 'new' }),
    atLeast: { [SYNC]: 1.5 },
  },
  {
    title: '1,000,000 keys',
    inputs: everyone(MANY),
    atLeast: { [SYNC]: 1.8 },
    mostRounds: 3,
  },
  {
    title: 'Refusals',
    inputs: everyone({ ...FEW, limit: 1, windowMs: 86_400_000, refused: true }),
    atLeast: { [SYNC]: 1 },
    mostRounds: 3,
  },
  {
    title: "A flood of unseen keys, with weirkit's store full",
    inputs: everyone({ ...MANY, strings: 'unseen' }),
    mostRounds: 3,
  },
  {
    title: 'Each algorithm, with consumeSync',
    inputs: {
      ...Object.fromEntries(
        ALGORITHMS.map((algorithm) => [`weirkit ${algorithm}`, withOptions({ algorithm })]),
      ),
      'weirkit three rules at once': withOptions({ rules: THREE_RULES }),
    },
    atLeast: { [BUCKET]: 0.8 },
    mostRounds: 3,
  },
]

export async function run({ rounds, wants }) {
  const figures = []
  for (const { title, inputs, atLeast, mostRounds = rounds } of PARTS) {
    if (!wants(title, { hasTargets: atLeast !== undefined })) continue
    const { rate } = await eachAlone(SCRIPT, inputs, Math.min(rounds, mostRounds))
    const targets = [SYNC, AWAITED]
      .filter((name) => name in inputs)
      .map((name) => ({
        text: `${name} ÷ the faster peer`,
        ...byRound(rate, (of) => of(name) / Math.max(...PEERS.map(of))),
        atLeast: atLeast?.[name],
      }))
    if (BUCKET in inputs) {
      targets.push({
        text: 'token-bucket ÷ sliding-window',
        ...byRound(rate, (of) => of(BUCKET) / of(WINDOW)),
        atLeast: atLeast[BUCKET],
      })
    }
    figures.push({ title, unit: 'millions a second', better: 'higher', samples: rate, targets })
  }
  return figures
}
