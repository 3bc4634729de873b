import { eachAlone, median } from '../harness.js'
import { PEERS } from '../local/limiters.js'

export const title = 'Memory and pauses'
export const method =
  "Live memory is the heap plus typed arrays, after garbage collection. A pause is the longest gap between two turns of the event loop, so it includes garbage collection and the machine's own stalls."

const SCRIPT = new URL('../local/footprint.js', import.meta.url)
const NODE_FLAGS = ['--expose-gc', '--max-old-space-size=8192']

/** Each figure is a metric of the scenario, a title, a unit, and the most that weirkit's may be. */
const PARTS = [
  {
    name: 'Bytes a key',
    input: { scenario: 'perKey' },
    oursRounds: 1,
    figures: [['bytesPerKey', 'A key among 1,000,000, without its string', 'bytes', 72]],
  },
  {
    name: 'A flood of 3,000,000 new keys',
    input: { scenario: 'flood', upTo: 3_000_000 },
    figures: [
      ['liveMb', 'Live memory after 3,000,000 new keys', 'MB', 110],
      ['residentMb', "The whole process's resident memory then", 'MB'],
      ['pauseMs', 'Longest pause during that flood', 'ms', 20],
    ],
  },
  {
    name: 'A long flood',
    input: { scenario: 'flood', upTo: 30_000_000 },
    oursRounds: 1,
    peers: [],
    figures: [['liveMb', 'Live memory after 30,000,000 new keys', 'MB']],
  },
  {
    name: 'Expiry',
    input: { scenario: 'expiry' },
    oursRounds: 2,
    figures: [
      ['pauseMs', 'Longest pause while 1,000,000 keys expire', 'ms'],
      ['leftMb', 'Live memory left once they have', 'MB'],
    ],
  },
]

export async function run({ rounds, wants }) {
  const results = []
  for (const { name, input, figures, oursRounds = rounds, peers = PEERS } of PARTS) {
    if (!wants(name, { hasTargets: figures.some(([, , , atMost]) => atMost !== undefined) })) continue
    const inputs = (subjects) =>
      Object.fromEntries(subjects.map((subject) => [subject, { subject, ...input }]))
    const ours = await eachAlone(SCRIPT, inputs(['weirkit']), Math.min(rounds, oursRounds), NODE_FLAGS)
    // The peers take long, and no target depends on them, so they run once.
    const theirs = await eachAlone(SCRIPT, inputs(peers), 1, NODE_FLAGS)
    for (const [metric, title, unit, atMost] of figures) {
      const spread = ours[metric].weirkit
      const targets =
        atMost === undefined ? [] : [{ text: `weirkit, in ${unit}`, value: median(spread), spread, atMost }]
      results.push({ title, unit, better: 'lower', samples: { ...ours[metric], ...theirs[metric] }, targets })
    }
  }
  return results
}
