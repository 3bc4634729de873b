// What the terminal and the docs both say about a figure's samples.
import { median } from './harness.js'

export const isOurs = (subject) => subject.startsWith('weirkit')

const digits = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 })

/** The median, then the lowest and the highest sample if they differ. */
export function withSpread(values) {
  const [low, high] = [digits(Math.min(...values)), digits(Math.max(...values))]
  return low === high ? low : `${digits(median(values))} (${low}–${high})`
}
