import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { interleave, median } from '../harness.js'
import { writeLog } from '../replay/logs.js'

export const title = 'Log replay'

const BIN = fileURLToPath(new URL('../../dist/esm/cli/bin.js', import.meta.url))
const SPLIT = fileURLToPath(new URL('../replay/split.js', import.meta.url))
const READLINE = fileURLToPath(new URL('../replay/readline.js', import.meta.url))
const PEAK_MEMORY = new URL('../replay/peak-memory.js', import.meta.url).href

const REPLAY = 'weirkit replay'
const YARDSTICK = 'read and split'

const LOGS = [
  {
    name: '10,000,000 combined lines from 100,000 clients',
    log: { shape: 'ordinary', format: 'combined', lines: 10_000_000 },
    mostRounds: 2,
    withReadline: true,
  },
  {
    name: '10,000,000 shuffled lines, 5,000,000 clients and as many refused paths',
    log: { shape: 'scattered', format: 'combined', lines: 10_000_000 },
    mostRounds: 1,
  },
  {
    name: '1,000,000 pino-http lines',
    log: { shape: 'ordinary', format: 'pino', lines: 1_000_000 },
    mostRounds: 1,
  },
]

/** Times a whole process, start-up included, and checks that it saw every line. */
async function measure(args, lines) {
  const startedAt = performance.now()
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--import', PEAK_MEMORY, ...args])
  const seconds = (performance.now() - startedAt) / 1000
  const { requests } = JSON.parse(stdout)
  if (requests !== lines) throw new Error(`${args[0]} read ${requests} of ${lines} lines`)
  return { rate: lines / seconds, megabytes: Number(stderr) / 1e6 }
}

async function figuresOf({ name, log, mostRounds, withReadline }, path, rounds) {
  writeLog(path, log)
  const { rate, megabytes } = await interleave(
    {
      [YARDSTICK]: () => measure([SPLIT, path], log.lines),
      ...(withReadline && { 'node:readline': () => measure([READLINE, path], log.lines) }),
      [REPLAY]: () => measure([BIN, 'replay', path, '--limit', '100', '--json'], log.lines),
    },
    Math.min(rounds, mostRounds),
  )
  const slowdowns = Object.keys(rate)
    .filter((subject) => subject !== REPLAY)
    .map((subject) => ({
      text: `Times as long as ${subject}`,
      value: median(rate[subject]) / median(rate[REPLAY]),
      atMost: 3,
    }))
  return [
    {
      title: `${name}: rate`,
      unit: 'lines/s',
      better: 'higher',
      samples: rate,
      targets: slowdowns,
    },
    {
      title: `${name}: peak memory`,
      unit: 'MB',
      better: 'lower',
      samples: megabytes,
      targets: [{ text: 'MB at the peak', value: Math.max(...megabytes[REPLAY]), atMost: 500 }],
    },
  ]
}

export async function run({ rounds }) {
  const folder = mkdtempSync(join(tmpdir(), 'weirkit-bench-'))
  try {
    const figures = []
    for (const each of LOGS) figures.push(...(await figuresOf(each, join(folder, 'access.log'), rounds)))
    return figures
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
