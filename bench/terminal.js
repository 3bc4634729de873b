// A figure and its targets, for the terminal.
import { isOurs, withSpread } from './samples.js'

function targetLine({ text, value, spread = [value], atLeast, atMost }) {
  const line = `${text}: ${withSpread(spread)}`
  if (atLeast === undefined && atMost === undefined) return `         ${line}`
  const isMet = atLeast === undefined ? value <= atMost : value >= atLeast
  const bound = `${atLeast === undefined ? 'at most' : 'at least'} ${withSpread([atLeast ?? atMost])}`
  return `  ${isMet ? 'met   ' : 'MISSED'} ${line}; target ${bound}`
}

export function figureText({ title, unit, better, samples, targets = [] }) {
  const subjects = Object.keys(samples).sort((a, b) => isOurs(b) - isOurs(a))
  const width = Math.max(...subjects.map((subject) => subject.length))
  return [
    `${title} (${unit}; ${better} is better)`,
    ...subjects.map((subject) => `  ${subject.padEnd(width)}  ${withSpread(samples[subject])}`),
    ...targets.map(targetLine),
  ].join('\n')
}
