import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, onTestFinished } from 'vitest'
import { BETTER_SQLITE3, buildBetterSqlite3 } from '../../scripts/better-sqlite3.js'
import { FULL } from '../matrix.ts'
import { describeSkipped } from './servers.ts'

const require = createRequire(import.meta.url)

/**
 * A `describe` for the SQLite library that suits this Node: `node:sqlite` where there is one, and otherwise
 * better-sqlite3, which only the full set waits to have compiled. CI runs on a Node of each kind.
 */
export function describeSqlite(title, body) {
  const builtIn = process.getBuiltinModule('node:sqlite') !== undefined
  if (!builtIn && FULL) buildBetterSqlite3()
  const module = builtIn ? 'node:sqlite' : BETTER_SQLITE3
  const library = {
    module,
    /** Without a path, it opens a new file that it doesn't wait for the disk to write. */
    open(path = undefined) {
      const exported = require(module)
      const database = new (exported.DatabaseSync ?? exported)(path ?? temporaryFile())
      if (path === undefined) database.exec('PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY')
      onTestFinished(() => void ((database.isOpen ?? database.open) && database.close()))
      return database
    },
  }
  const suite = () => describe(builtIn ? module : 'better-sqlite3', () => body(library))
  // The full set has compiled it or failed by now, so only the quick set can skip.
  if (builtIn || FULL || existsSync(module)) describe(title, { timeout: 120_000 }, suite)
  else
    describeSkipped(
      title,
      'This Node has no node:sqlite. `npm run test:full` compiles better-sqlite3.',
      suite,
    )
}

/** The path of a database file that doesn't exist yet. */
export function temporaryFile() {
  const directory = mkdtempSync(join(tmpdir(), 'weirkit-sqlite-'))
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }))
  return join(directory, 'limits.db')
}
