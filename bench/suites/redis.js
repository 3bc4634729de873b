import { inChild, interleave, median } from '../harness.js'
import { startRedis } from '../redis/server.js'

export const title = 'Redis'

const SUBJECT = new URL('../redis/subject.js', import.meta.url)
const PEERS = ['rate-limiter-flexible', 'rate-limit-redis']
const TIMING = { warmUpMs: 1200, measureMs: 700 }

/** Our rate over that of the faster peer. */
function againstFaster(rates) {
  const [faster] = PEERS.toSorted((a, b) => median(rates[b]) - median(rates[a]))
  return median(rates.weirkit) / median(rates[faster])
}

function figuresOf({ busyRate, busyCpu, aloneRate, flood }, setting) {
  const leanestCpu = Math.min(...PEERS.map((peer) => median(busyCpu[peer])))
  return [
    {
      title: `64 calls in flight over 10,000 keys (${setting})`,
      unit: 'decisions/s',
      better: 'higher',
      samples: busyRate,
      targets: [{ text: 'weirkit ÷ the faster peer', value: againstFaster(busyRate), atLeast: 2.5 }],
    },
    {
      title: `Redis CPU with 64 calls in flight (${setting})`,
      unit: 'µs/decision',
      better: 'lower',
      samples: busyCpu,
      targets: [
        { text: 'weirkit ÷ the leaner peer', value: median(busyCpu.weirkit) / leanestCpu, atMost: 0.5 },
      ],
    },
    {
      title: `One call in flight (${setting})`,
      unit: 'decisions/s',
      better: 'higher',
      samples: aloneRate,
      targets: [{ text: 'weirkit ÷ the faster peer', value: againstFaster(aloneRate), atLeast: 0.85 }],
    },
    {
      title: `Calls that reach Redis in a flood from one refused key (${setting})`,
      unit: '%',
      better: 'lower',
      samples: flood,
      targets: [{ text: 'weirkit, in %', value: median(flood.weirkit), atMost: 1 }],
    },
  ]
}

export async function run({ rounds }) {
  const { port, version, stop } = await startRedis()
  try {
    const figures = []
    for (const clientName of ['ioredis', 'node-redis']) {
      const subjects = ['weirkit', ...PEERS].map((subject) => [
        subject,
        () => inChild(SUBJECT, { subject, clientName, port, ...TIMING }),
      ])
      const samples = await interleave(Object.fromEntries(subjects), rounds)
      figures.push(...figuresOf(samples, `${clientName}, Redis ${version}`))
    }
    return figures
  } finally {
    await stop()
  }
}
