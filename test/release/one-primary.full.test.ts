// Workers are restarted on new code under a primary that keeps running, and may be rolled back too.
import { fileURLToPath } from 'node:url'
import { beforeAll, describe, expect, test } from 'vitest'
import { ROOT, run } from '../packaging/project.ts'
import { CURRENT, RELEASE } from './builds.ts'
import { SHARED_LIMITS } from './shared-limits.js'

const APP = fileURLToPath(new URL('apps/cluster.js', import.meta.url))

describe.for([RELEASE, CURRENT])('two releases under a primary of $title', (primary) => {
  describe.for([
    ['the release first', 'json', [RELEASE, CURRENT]],
    ['the current code first', 'advanced', [CURRENT, RELEASE]],
  ])('%s, with %s serialization', ([, serialization, copies]) => {
    let outcomes: Record<string, string>
    beforeAll(async () => {
      const directories = [primary, ...copies].map((build) => build.directory())
      outcomes = JSON.parse(await run(ROOT, process.execPath, APP, serialization, ...directories))
    })

    test.for(Object.keys(SHARED_LIMITS))('%s', (title) => {
      expect(outcomes[title]).toBe('passed')
    })
  })
})
