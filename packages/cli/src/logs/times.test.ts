import { expect, it } from 'vitest'
import { parseTime } from './times.js'

const AT = Date.UTC(2025, 9, 10, 13, 55, 36)

it.each([
  [AT / 1000, 0],
  ['1760104536.123', 123],
  [1760104536.1239, 123],
  [AT + 7, 7],
  [(AT + 7) * 1000, 7],
  [AT * 1e6, 0],
  ['2025-10-10T13:55:36.5Z', 500],
  ['2025-10-10T19:25:36.123456789+05:30', 123],
  ['2025-10-10 13:55:36,250', 250],
  ['2025/10/10 13:55:36', 0],
  ['10/Oct/2025:06:55:36 -0700', 0],
  ['Fri, 10 Oct 2025 13:55:36 GMT', 0],
])('reads %s', (value, ms) => {
  expect(parseTime(value)).toBe(AT + ms)
})

it.each([
  '',
  '10/10/2025 13:55:36',
  '2025-02-30T00:00:00Z',
  '10/Okt/2025:13:55:36 +0000',
  '2025-10-10T25:00:00Z',
  -1,
  null,
])('makes no guess at %s', (value) => {
  expect(parseTime(value)).toBeNaN()
})
