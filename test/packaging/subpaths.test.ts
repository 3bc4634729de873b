import { readdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, posix, sep } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT, SUBPATHS } from './project.ts'

const { resolve } = createRequire(import.meta.url)

function isReachable(subpath) {
  try {
    return resolve(`weirkit/${subpath}`).startsWith(ROOT)
  } catch {
    return false
  }
}

// The manifest's pattern exports every folder that has an index, unless the manifest sets that path to null.
test('of all that is built, only the documented subpaths can be imported', () => {
  const paths = readdirSync(join(ROOT, 'dist/esm'), { recursive: true, encoding: 'utf8' })
    .map((path) => posix.join(...path.split(sep)))
    .flatMap((path) => [path, path.replace(/\.js$/, ''), `dist/esm/${path}`])
  expect([...new Set(paths)].filter(isReachable).sort()).toEqual([...SUBPATHS, 'package.json'].sort())
})
