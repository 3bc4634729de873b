import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { byRound, interleave } from '../harness.js'
import { writeLog } from '../replay/logs.js'

export const title = 'Log replay'
export const method =
  'The whole command on a generated log, start-up included, beside a program that only counts its lines with `node:readline`.'

const BIN = fileURLToPath(new URL('../../dist/esm/cli/bin.js', import.meta.url))
const READLINE = fileURLToPath(new URL('../replay/readline.js', import.meta.url))
const PEAK_MEMORY = new URL('../replay/peak-memory.js', import.meta.url).href

const REPLAY = 'weirkit'
const BASELINE = 'node:readline'

/** `slowdown` is the target: how many times as long as the baseline a replay may take. */
const LOGS = [
  {
    name: '10,000,000 combined lines from 100,000 clients',
    log: { shape: 'ordinary', format: 'combined', lines: 10_000_000 },
    mostRounds: 3,
    slowdown: 3,
  },
  {
    name: '10,000,000 shuffled lines from 5,000,000 clients',
    log: { shape: 'scattered', format: 'combined', lines: 10_000_000 },
    mostRounds: 1,
  },
  {
    name: '1,000,000 pino-http lines',
    log: { shape: 'ordinary', format: 'pino', lines: 1_000_000 },
    mostRounds: 3,
  },
]

/** Times a whole process, start-up included, and checks that it saw every line. */
async function measure(args, lines) {
  const startedAt = performance.now()
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--import', PEAK_MEMORY, ...args])
  const seconds = (performance.now() - startedAt) / 1000
  const { requests } = JSON.parse(stdout)
  if (requests !== lines) throw new Error(`${args[0]} read ${requests} of ${lines} lines`)
  return { seconds, megabytes: Number(stderr) / 1e6 }
}

async function figuresOf({ name, log, mostRounds, slowdown }, path, rounds) {
  writeLog(path, log)
  const { seconds, megabytes } = await interleave(
    {
      [REPLAY]: () => measure([BIN, 'replay', path, '--limit', '100', '--json'], log.lines),
      [BASELINE]: () => measure([READLINE, path], log.lines),
    },
    Math.min(rounds, mostRounds),
  )
  const time = {
    text: `times as long as ${BASELINE}`,
    ...byRound(seconds, (of) => of(REPLAY) / of(BASELINE)),
    atMost: slowdown,
  }
  const memory = { text: 'MB at the highest peak', value: Math.max(...megabytes[REPLAY]), atMost: 500 }
  return [
    { title: name, unit: 'seconds', better: 'lower', samples: seconds, targets: [time] },
    { title: `Peak memory on ${name}`, unit: 'MB', better: 'lower', samples: megabytes, targets: [memory] },
  ]
}

export async function run({ rounds, wants }) {
  const folder = mkdtempSync(join(tmpdir(), 'weirkit-bench-'))
  try {
    const figures = []
    for (const each of LOGS.filter(({ name }) => wants(name, { hasTargets: true })))
      figures.push(...(await figuresOf(each, join(folder, 'access.log'), rounds)))
    return figures
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
