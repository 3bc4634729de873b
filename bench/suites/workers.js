import { fileURLToPath } from 'node:url'
import { byRound, inChild, interleave } from '../harness.js'

export const title = 'Threads and cluster workers'
export const method =
  'Each thread or worker has 10,000 keys. Two memory stores share nothing, so they show how far the machine lets two threads scale.'

const MEMORY = 'weirkit memoryStore'
const THREAD = 'weirkit threadStore'
const TWO_THREADS = 'weirkit threadStore, 2 threads'
// Shares nothing, so it shows how far this machine lets two threads scale.
const TWO_MEMORIES = 'weirkit memoryStore, 2 threads with one each'
const CLUSTER = 'weirkit clusterStore'
const PEER = 'rate-limiter-flexible'

const subject = (file, input) => () =>
  inChild(fileURLToPath(new URL(`../workers/${file}`, import.meta.url)), input)
const onThreads = (shared, threads) => subject('thread-subject.js', { shared, threads })
const inCluster = (library, inFlight) => subject('cluster-subject.js', { library, inFlight })

function figure(title, samples, names, ...targets) {
  return {
    title,
    unit: 'decisions/s',
    better: 'higher',
    samples: Object.fromEntries(names.map((name) => [name, samples[name]])),
    targets: targets.map(({ text, of, to, atLeast }) => ({
      text,
      ...byRound(samples, (rateOf) => rateOf(of) / rateOf(to)),
      atLeast,
    })),
  }
}

async function threadFigures(rounds) {
  const { rate } = await interleave(
    {
      [MEMORY]: onThreads(false, 1),
      [THREAD]: onThreads(true, 1),
      [TWO_THREADS]: onThreads(true, 2),
      [TWO_MEMORIES]: onThreads(false, 2),
    },
    rounds,
  )
  return [
    figure('One thread', rate, [THREAD, MEMORY], {
      text: 'threadStore ÷ memoryStore',
      of: THREAD,
      to: MEMORY,
      atLeast: 1 / 3,
    }),
    figure('Two threads', rate, [TWO_THREADS, TWO_MEMORIES], {
      text: 'two threads ÷ one',
      of: TWO_THREADS,
      to: THREAD,
      atLeast: 1.6,
    }),
  ]
}

async function clusterFigure(title, inFlight, atLeast, rounds) {
  const subjects = { [CLUSTER]: inCluster('weirkit', inFlight), [PEER]: inCluster(PEER, inFlight) }
  const { rate } = await interleave(subjects, rounds)
  return figure(title, rate, [CLUSTER, PEER], {
    text: `clusterStore ÷ ${PEER}`,
    of: CLUSTER,
    to: PEER,
    atLeast,
  })
}

export async function run({ rounds, wants }) {
  const figures = wants('Threads', { hasTargets: true }) ? await threadFigures(rounds) : []
  for (const [title, inFlight, atLeast] of [
    ['One cluster worker, 64 calls in flight', 64, 3],
    ['One cluster worker, one call at a time', 1],
  ]) {
    if (wants(title, { hasTargets: atLeast !== undefined }))
      figures.push(await clusterFigure(title, inFlight, atLeast, rounds))
  }
  return figures
}
