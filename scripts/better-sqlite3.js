// better-sqlite3 has to be compiled, so it is no dependency: the full set of tests builds it under `.cache/`.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The last major version that runs on Node 20. */
const VERSION = '12.6.2'

const cache = fileURLToPath(new URL('../.cache', import.meta.url))
const home = join(cache, `better-sqlite3-${VERSION}-abi${process.versions.modules}`)

/** The package's directory, once it is built for this version of Node. */
export const BETTER_SQLITE3 = join(home, 'node_modules/better-sqlite3')

/** Builds it, unless that has been done. It takes Python, make and a C++ compiler. */
export function buildBetterSqlite3() {
  if (existsSync(BETTER_SQLITE3)) return
  mkdirSync(cache, { recursive: true })
  const attempt = mkdtempSync(`${home}.`)
  try {
    execFileSync('npm', ['install', '--prefix', attempt, '--ignore-scripts', `better-sqlite3@${VERSION}`])
    execFileSync('npm', ['run', 'build-release'], {
      cwd: join(attempt, 'node_modules/better-sqlite3'),
      stdio: 'pipe',
      env: {
        ...process.env,
        // Node's own headers, in place of a download. Without optimisation it compiles in a fraction of the time.
        npm_config_nodedir: join(realpathSync(process.execPath), '../..'),
        CFLAGS: '-O0',
        CXXFLAGS: '-O0',
      },
    })
    renameSync(attempt, home)
  } catch (error) {
    // Another process may have finished first.
    if (!existsSync(BETTER_SQLITE3)) throw error
  } finally {
    rmSync(attempt, { recursive: true, force: true })
  }
}
