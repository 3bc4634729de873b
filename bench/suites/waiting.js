import { byRound, eachAlone } from '../harness.js'
import { startRedis } from '../redis/server.js'

export const title = 'Waiting'
export const method =
  "A call is `run`, `add` or `schedule` with an empty async function, from when it joins a queue of the stated length until it ends, under 500 calls in 10 ms or under 10 slots. Its cost is the process's CPU time. Bottleneck is left out of the long queue, which would take it many minutes. Bare promises in an array show what the length of a queue costs in garbage collection alone. The use of a rate is measured over 3 s at 200 calls a second, with Redis on loopback."

const QUEUE = new URL('../waiting/queue.js', import.meta.url)
const SATURATED = new URL('../waiting/saturated.js', import.meta.url)
const ALGORITHMS = ['sliding-window', 'fixed-window', 'sliding-log', 'token-bucket', 'leaky-bucket']
const LIMITS = { rate: 'a rate', slots: 'slots' }

const ratio = (samples, over, under) => byRound(samples, (of) => of(over) / of(under))
const aheadOf = (samples, peer) => ({
  text: `weirkit ÷ ${peer}`,
  ...ratio(samples, 'weirkit', peer),
  atMost: 1,
})

async function costFigures(limitedBy, rounds) {
  const measure = (subjects, waiting) => {
    const inputs = subjects.map((subject) => [
      subject,
      { subject, limitedBy, waiting, calls: subject === 'bottleneck' ? waiting : 100_000 },
    ])
    return eachAlone(QUEUE, Object.fromEntries(inputs), rounds, ['--expose-gc'])
  }
  const short = await measure(['weirkit', 'p-queue', 'bottleneck', 'bare promises'], 1000)
  const long = await measure(['weirkit', 'p-queue', 'bare promises'], 100_000)
  const cost = (length, { cpu }, targets) => ({
    title: `A call under ${LIMITS[limitedBy]}, with ${length} waiting`,
    unit: 'µs',
    better: 'lower',
    samples: cpu,
    targets: [aheadOf(cpu, 'p-queue'), ...targets],
  })
  const growth = ratio({ long: long.cpu.weirkit, short: short.cpu.weirkit }, 'long', 'short')
  const figures = [
    cost('1,000', short, [aheadOf(short.cpu, 'bottleneck')]),
    cost('100,000', long, [{ text: 'weirkit, with 100,000 ÷ with 1,000', ...growth, atMost: 1.5 }]),
  ]
  if (limitedBy === 'rate') return figures
  const targets = ['p-queue', 'bottleneck'].map((peer) => aheadOf(short.bytes, peer))
  return [
    ...figures,
    { title: 'A waiting call', unit: 'bytes', better: 'lower', samples: short.bytes, targets },
  ]
}

/** These wait on timers and use little CPU, so they run side by side. */
async function saturatedFigures(place, port, rounds) {
  const measure = (name, algorithm, waiting) =>
    eachAlone(
      SATURATED,
      { [`weirkit, ${name}`]: { port, algorithm, waiting, perSecond: 200, seconds: 3 } },
      rounds,
    )
  const merged = async (runs, metric) =>
    Object.assign({}, ...(await Promise.all(runs)).map((each) => each[metric]))
  const used = await merged(
    ALGORITHMS.map((algorithm) => measure(algorithm, algorithm, 1000)),
    'used',
  )
  const lengths = [1000, 100_000].map((waiting) =>
    measure(`${waiting.toLocaleString('en-US')} waiting:`, 'token-bucket', waiting),
  )
  const questions = await merged(lengths, 'questions')
  const [few, many] = Object.keys(questions)
  return [
    {
      title: `The use of the allowed rate by a full queue, ${place}`,
      unit: '%',
      better: 'higher',
      samples: used,
      targets: Object.keys(used).map((name) => ({
        text: `${name}, in %`,
        ...byRound(used, (of) => of(name)),
        atLeast: 98,
      })),
    },
    {
      title: `Questions to the store under a token bucket, ${place}`,
      unit: 'questions/admission',
      better: 'lower',
      samples: questions,
      targets: [{ text: 'with 100,000 ÷ with 1,000', ...ratio(questions, many, few), atMost: 1.1 }],
    },
  ]
}

export async function run({ rounds, wants }) {
  const figures = []
  for (const [limitedBy, words] of Object.entries(LIMITS)) {
    if (wants(`A call under ${words}`, { hasTargets: true }))
      figures.push(...(await costFigures(limitedBy, rounds)))
  }
  if (wants('A full queue in memory', { hasTargets: true })) {
    figures.push(...(await saturatedFigures('in memory', undefined, rounds)))
  }
  if (wants('A full queue on Redis', { hasTargets: true })) {
    const { port, stop } = await startRedis()
    figures.push(...(await saturatedFigures('on Redis', port, rounds).finally(stop)))
  }
  return figures
}
