// Figures as Markdown, for the terminal and for the docs alike.
import { median } from './harness.js'

export const isOurs = (subject) => subject.startsWith('weirkit')

/** Three significant digits. */
export function digits(value) {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 })
}

/** Ours first, then the rest as they were given. */
export function rowsOf({ samples }) {
  return Object.entries(samples)
    .map(([subject, values]) => ({
      subject,
      middle: median(values),
      low: Math.min(...values),
      high: Math.max(...values),
      runs: values.length,
    }))
    .sort((a, b) => isOurs(b.subject) - isOurs(a.subject))
}

export function isMet({ value, atLeast = -Infinity, atMost = Infinity }) {
  return value >= atLeast && value <= atMost
}

function targetLine(target) {
  if (target.atLeast === undefined && target.atMost === undefined)
    return `- ${target.text}: **${digits(target.value)}**`
  const bound =
    target.atLeast === undefined ? `at most ${digits(target.atMost)}` : `at least ${digits(target.atLeast)}`
  return `- ${target.text}: **${digits(target.value)}** (target ${bound}: ${isMet(target) ? 'met' : '**missed**'})`
}

function figureText(figure) {
  const rows = rowsOf(figure)
  const [first] = rows
  const lines = rows.map((row) => {
    const overlaps =
      row !== first && isOurs(first.subject) && row.runs > 1 && row.low <= first.high && first.low <= row.high
    const spread =
      row.runs === 1 ? 'one run' : `${digits(row.low)} to ${digits(row.high)}${overlaps ? ' †' : ''}`
    return `| ${row.subject} | ${digits(row.middle)} | ${spread} |`
  })
  const table = [
    `| | ${figure.unit} (${figure.better} is better) | spread |`,
    '|---|--:|---|',
    ...lines,
  ].join('\n')
  return [`### ${figure.title}`, table, (figure.targets ?? []).map(targetLine).join('\n')]
    .filter(Boolean)
    .join('\n\n')
}

export function suiteText({ title, figures }) {
  return [`## ${title}`, ...figures.map(figureText)].join('\n\n')
}
