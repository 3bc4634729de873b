// Draws every figure that has a peer in it, as a grid of bar charts.
import { digits, isOurs, rowsOf } from './tables.js'

const COLUMN = 470
const LABEL = 205
const BAR = 190
const ROW = 19
const MARGIN = 16

const escapeXml = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
const clip = (text, length) => escapeXml(text.length > length ? `${text.slice(0, length - 1)}…` : text)

function panel(figure, x, y) {
  const rows = rowsOf(figure)
  const scale = BAR / Math.max(...rows.map((row) => row.high))
  const at = (value) => (LABEL + Math.max(value, 0) * scale).toFixed(1)
  const bars = rows.map((row, index) => {
    const top = 40 + index * ROW
    return [
      `<text x="${LABEL - 8}" y="${top + 11}" text-anchor="end">${clip(row.subject, 32)}</text>`,
      `<rect x="${LABEL}" y="${top}" width="${Math.max(row.middle * scale, 1).toFixed(1)}" height="14" fill="${isOurs(row.subject) ? '#0f766e' : '#a8b1bd'}"/>`,
      `<path d="M${at(row.low)} ${top + 7}H${at(row.high)}" stroke="#111827" stroke-width="1.5"/>`,
      `<text x="${Number(at(row.high)) + 6}" y="${top + 11}">${digits(row.middle)}</text>`,
    ].join('')
  })
  const svg = `<g transform="translate(${x} ${y})">
<text y="14" font-size="13" font-weight="bold">${clip(figure.title, 58)}</text>
<text y="30" fill="#57606a">${escapeXml(figure.unit)}, ${figure.better} is better</text>
${bars.join('\n')}
</g>`
  return { svg, height: 58 + rows.length * ROW }
}

export function drawChart(suites) {
  const parts = []
  let y = MARGIN
  for (const { title, figures } of suites) {
    const compared = figures.filter(({ samples }) => !Object.keys(samples).every(isOurs))
    if (compared.length === 0) continue
    parts.push(
      `<text x="${MARGIN}" y="${y + 16}" font-size="17" font-weight="bold">${escapeXml(title)}</text>`,
    )
    y += 30
    for (let i = 0; i < compared.length; i += 2) {
      const pair = compared
        .slice(i, i + 2)
        .map((figure, column) => panel(figure, MARGIN + column * COLUMN, y))
      parts.push(...pair.map(({ svg }) => svg))
      y += Math.max(...pair.map(({ height }) => height))
    }
  }
  const width = 2 * COLUMN + MARGIN
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${y}" viewBox="0 0 ${width} ${y}" font-family="system-ui, sans-serif" font-size="11.5" fill="#111827" role="img">
<title>weirkit beside its peers. Bars are medians; lines run from the lowest to the highest run.</title>
<rect width="100%" height="100%" fill="#fff"/>
${parts.join('\n')}
</svg>
`
}
