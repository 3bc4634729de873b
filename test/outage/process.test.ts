import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'

// A store that never answers, and has no socket to keep the process alive.
const SCRIPT = `
  import { createLimiter } from '@weirkit/core'
  import { remoteStore } from '@weirkit/remote'
  const transport = { kind: 'silent', maxOps: 1, open() {}, partitionOf: () => 0, maxInFlight: () => 1, advise: () => '' }
  const store = remoteStore({ ...transport, send: () => new Promise(() => {}) }, { timeout: 20 })
  const limiter = createLimiter({ store, onWarning: (warning) => console.log(warning.code) })
  for (let i = 0; i < 4; i++) console.log((await limiter.consume('k')).remaining)
`

test('a process stays alive for the answer to a call, but not for the probe', async () => {
  const run = promisify(execFile)(process.execPath, ['--input-type=module', '-e', SCRIPT], {
    cwd: import.meta.dirname,
    timeout: 25_000,
  })
  expect((await run).stdout.split('\n')).toEqual([
    'WEIRKIT_STORE_DEGRADED',
    '99',
    '98',
    'WEIRKIT_STORE_DOWN',
    '97',
    '96',
    '',
  ])
})
