// npm run bench -- [suite ...] [--rounds 5] [--write]
// `--write` puts the figures and their chart in the docs. Suites not named keep their last results.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { cpus, totalmem, type } from 'node:os'
import { parseArgs } from 'node:util'
import { drawChart } from './chart.js'
import { suiteText } from './tables.js'

const SUITES = ['decisions', 'memory', 'http', 'redis', 'workers', 'replay']
const PEERS = [
  'express-rate-limit',
  'rate-limiter-flexible',
  'rate-limit-redis',
  '@fastify/rate-limit',
  'koa-ratelimit',
]
const MARK = '<!-- The rest of this page is written by `npm run bench -- --write`. -->'

const file = (path) => new URL(path, import.meta.url)
const resultsOf = (name) => file(`../.cache/bench/${name}.json`)

function stop(message) {
  console.error(message)
  process.exit(2)
}

function machineText() {
  const version = (name) =>
    `${name} ${JSON.parse(readFileSync(file(`node_modules/${name}/package.json`))).version}`
  const hardware = `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}`
  return `Measured on ${hardware}, Node ${process.versions.node}, against ${PEERS.map(version).join(', ')}.`
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '5' }, write: { type: 'boolean' } },
})
const rounds = Number(values.rounds)
const chosen = positionals.length > 0 ? positionals : SUITES
if (!Number.isInteger(rounds) || rounds < 1) stop('--rounds takes a whole number, 1 or more.')
for (const name of chosen)
  if (!SUITES.includes(name)) stop(`There is no suite "${name}". Choose from ${SUITES.join(', ')}.`)
const missing = SUITES.filter((name) => !chosen.includes(name) && !existsSync(resultsOf(name)))
if (values.write && missing.length > 0)
  stop(`--write needs results of every suite. Run these too: ${missing.join(' ')}`)

console.log(`${machineText()}\n`)
mkdirSync(file('../.cache/bench'), { recursive: true })
for (const name of chosen) {
  const { title, run } = await import(`./suites/${name}.js`)
  const results = { title, figures: await run({ rounds }) }
  writeFileSync(resultsOf(name), JSON.stringify(results))
  console.log(`${suiteText(results)}\n`)
}

if (values.write) {
  const suites = SUITES.map((name) => JSON.parse(readFileSync(resultsOf(name))))
  const [method] = readFileSync(file('../docs/benchmarks.md'), 'utf8').split(MARK)
  const parts = [
    MARK,
    machineText(),
    '![Every comparison below, as bar charts](benchmarks.svg)',
    ...suites.map(suiteText),
  ]
  writeFileSync(file('../docs/benchmarks.md'), `${method}${parts.join('\n\n')}\n`)
  writeFileSync(file('../docs/benchmarks.svg'), drawChart(suites))
}
