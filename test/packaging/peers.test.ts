import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from './project.ts'

const folders = ['.', ...readdirSync(join(ROOT, 'packages')).map((name) => `packages/${name}`)]

// npm refuses to install beside a peer that is out of range, even an optional one whose subpath the app
// never imports. So no peer has a range, and a version that can't work is refused when it is used.
test.each(folders)('%s accepts every version of its peers, and requires none', (folder) => {
  const manifest = JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'))
  const strict = Object.entries(manifest.peerDependencies ?? {}).filter(
    ([name, range]) => range !== '*' || !manifest.peerDependenciesMeta?.[name]?.optional,
  )
  expect(strict).toEqual([])
})
