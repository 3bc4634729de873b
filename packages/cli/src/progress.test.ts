import { afterEach, expect, it, vi } from 'vitest'
import { Progress } from './progress.js'

afterEach(() => vi.unstubAllEnvs())

it.each([
  [true, '\r\x1b[KReading 25%, 1,500 requests\r\x1b[K'],
  [false, ''],
])('draws a line and erases it only on a terminal (%s)', (isTTY, expected) => {
  vi.stubEnv('TERM', 'xterm')
  const written = []
  const progress = new Progress({ isTTY, write: (text) => written.push(text) })
  progress.show('Reading', 1500, 0.25)
  progress.clear()
  expect(written.join('')).toBe(expected)
})
