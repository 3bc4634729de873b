import { viewOf } from '../spool/layout.js'
import type { Line } from './lines.js'

const COLOUR = new RegExp(`${'\x1b'}\\[[\\d;]*[mK]`, 'g')

/** A line without the colours and no-break spaces that terminals and editors add. `undefined` if it has none. */
export function tidied(line: Line): Line | undefined {
  const text = line.bytes.toString('utf8', line.start, line.end)
  const tidy = text.replace(COLOUR, '').replaceAll('\u00a0', ' ').trim()
  if (tidy === text || tidy === '') return undefined
  const bytes = Buffer.from(tidy)
  return { bytes, view: viewOf(bytes), start: 0, end: bytes.length, number: line.number }
}
