// Plain JavaScript, because child processes load it too.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

/** Imports a specifier such as `weirkit/redis` through the `exports` of the package in `directory`. */
export function load(directory, specifier) {
  return import(pathToFileURL(createRequire(join(directory, 'package.json')).resolve(specifier)).href)
}
