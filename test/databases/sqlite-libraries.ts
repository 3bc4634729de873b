import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, onTestFinished } from 'vitest'
import { BETTER_SQLITE3, buildBetterSqlite3 } from '../../scripts/better-sqlite3.js'
import { FULL } from '../matrix.ts'
import { describeIf } from './servers.ts'

const require = createRequire(import.meta.url)

/**
 * A `describe` for the SQLite library that suits this Node: `node:sqlite` where there is one, and otherwise
 * better-sqlite3, which only the full set waits to have compiled. CI runs on a Node of each kind.
 */
export function describeSqlite(title, body) {
  const builtIn = process.getBuiltinModule('node:sqlite') !== undefined
  if (!builtIn && FULL) buildBetterSqlite3()
  const module = builtIn ? 'node:sqlite' : BETTER_SQLITE3
  const found = builtIn || existsSync(module)
  const remedy = 'This Node has no node:sqlite. `npm run test:full` compiles better-sqlite3.'
  const library = {
    module,
    open(file = ':memory:') {
      const exported = require(module)
      const database = new (exported.DatabaseSync ?? exported)(file)
      onTestFinished(() => void ((database.isOpen ?? database.open) && database.close()))
      return database
    },
  }
  describeIf(found, title, remedy, () => describe(builtIn ? module : 'better-sqlite3', () => body(library)))
}

/** The path of a database file that doesn't exist yet. */
export function temporaryFile() {
  const directory = mkdtempSync(join(tmpdir(), 'weirkit-sqlite-'))
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }))
  return join(directory, 'limits.db')
}
