import { fileURLToPath } from 'node:url'
import { inChild, interleave, median } from '../harness.js'

export const title = 'Threads and cluster workers'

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
      value: median(samples[of]) / median(samples[to]),
      atLeast,
    })),
  }
}

export async function run({ rounds }) {
  const { rate: threads } = await interleave(
    {
      [MEMORY]: onThreads(false, 1),
      [THREAD]: onThreads(true, 1),
      [TWO_THREADS]: onThreads(true, 2),
      [TWO_MEMORIES]: onThreads(false, 2),
    },
    rounds,
  )
  const clusterRates = async (inFlight) =>
    (
      await interleave(
        { [CLUSTER]: inCluster('weirkit', inFlight), [PEER]: inCluster(PEER, inFlight) },
        rounds,
      )
    ).rate

  return [
    figure('One thread, 10,000 keys', threads, [THREAD, MEMORY], {
      text: 'threadStore ÷ memoryStore',
      of: THREAD,
      to: MEMORY,
      atLeast: 1 / 3,
    }),
    figure('Two threads, 10,000 keys each', threads, [TWO_THREADS, THREAD, TWO_MEMORIES, MEMORY], {
      text: 'two threads ÷ one',
      of: TWO_THREADS,
      to: THREAD,
      atLeast: 1.6,
    }),
    figure('One cluster worker, 64 calls in flight', await clusterRates(64), [CLUSTER, PEER], {
      text: 'clusterStore ÷ rate-limiter-flexible',
      of: CLUSTER,
      to: PEER,
      atLeast: 3,
    }),
    figure('One cluster worker, one call at a time', await clusterRates(1), [CLUSTER, PEER]),
  ]
}
