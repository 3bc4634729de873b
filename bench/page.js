// Writes one suite's section of docs/internals/benchmarks.md: a paragraph, and a table with a row for each figure.
import { readFileSync } from 'node:fs'
import { cpus, type } from 'node:os'
import { median } from './harness.js'
import { isOurs, withSpread } from './samples.js'

const manifestIn = (folder) => JSON.parse(readFileSync(new URL(`${folder}/package.json`, import.meta.url)))
const PACKAGES = Object.keys(manifestIn('.').devDependencies)
const isPeer = (subject) => !isOurs(subject) && PACKAGES.includes(subject)

const TABLE_HEAD = ['| | weirkit | Others | Ahead |', '|---|---|---|---|']

export function machineText() {
  return `Measured on ${cpus().length} cores (${cpus()[0].model}), ${type()}, Node ${process.versions.node}.`
}

/** Who is ahead of whom, for each of our subjects and the best peer. Spreads that overlap are level. */
function leaders({ samples, better }) {
  const scores = (subject) => samples[subject].map((value) => (better === 'higher' ? value : -value))
  const subjects = Object.keys(samples)
  const [peer] = subjects.filter(isPeer).sort((a, b) => median(scores(b)) - median(scores(a)))
  if (peer === undefined) return []
  return subjects.filter(isOurs).map((ours) => {
    if (Math.min(...scores(ours)) > Math.max(...scores(peer))) return 'weirkit'
    return Math.max(...scores(ours)) < Math.min(...scores(peer)) ? `**${peer}**` : 'level'
  })
}

function rowOf(figure) {
  const { title, unit, samples } = figure
  const cell = (subjects) =>
    subjects
      .map((name) => `${name.replace(/^weirkit,? ?/, '')} ${withSpread(samples[name])}`.trim())
      .join('<br>')
  const ours = Object.keys(samples).filter(isOurs)
  const others = Object.keys(samples).filter((subject) => !isOurs(subject))
  return `| ${title}, in ${unit} | ${cell(ours)} | ${cell(others)} | ${leaders(figure).join('<br>')} |`
}

/**
 * `page` with the section under the suite's title replaced, or added at the end. After a run of only some
 * parts of a suite, the rows of its other parts are kept.
 */
export function withSection(page, { title, method }, figures, isWhole) {
  const sections = page.trimEnd().split(/\n\n(?=## )/)
  const found = sections.findIndex((section) => section.startsWith(`## ${title}\n`))
  const lines = isWhole || found < 0 ? [] : sections[found].split('\n')
  const kept = lines.filter((line) => line.startsWith('|') && !TABLE_HEAD.includes(line))
  const rows = new Map([...kept, ...figures.map(rowOf)].map((row) => [row.split('|')[1], row]))
  const table = [...TABLE_HEAD, ...rows.values()].join('\n')

  const peers = PACKAGES.filter((name) => isPeer(name) && new RegExp(`(\\| |<br>)${name} `).test(table))
  const versions = peers.map((name) => `${name} ${manifestIn(`node_modules/${name}`).version}`).join(', ')
  const paragraph = [method, versions && `Peers: ${versions}.`].filter(Boolean).join(' ')
  sections[found < 0 ? sections.length : found] = `## ${title}\n\n${paragraph}\n\n${table}`
  return `${sections.join('\n\n')}\n`.replace(/^Measured on .*$/m, machineText())
}
