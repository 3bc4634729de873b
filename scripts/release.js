// The released weirkit, built from git history and kept under `.cache/`, for tests to compare with.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const FIRST_RELEASE = 'cfb20f06221314d388fc3f4747d148a3d60194c6'

const root = fileURLToPath(new URL('..', import.meta.url))
const home = join(root, '.cache/release')

/**
 * The directory of a release's root package, built if need be. It lies inside this checkout, so it
 * finds TypeScript and its dependencies in this checkout's `node_modules`.
 *
 * @returns {string}
 */
export function releaseDirectory(commit = FIRST_RELEASE) {
  const directory = join(home, commit)
  if (existsSync(directory)) return directory

  const archive = spawnSync('git', ['archive', commit], { cwd: root, maxBuffer: 1 << 28 })
  if (archive.status !== 0) {
    throw new Error(
      `git could not read the release, ${commit}. In a shallow clone, run \`git fetch --unshallow\`.\n${archive.error ?? archive.stderr}`,
    )
  }
  // Test files run in parallel. Each builds in a directory of its own, and the first to finish wins.
  mkdirSync(home, { recursive: true })
  const attempt = mkdtempSync(`${directory}.`)
  try {
    execFileSync('tar', ['-x', '-f', '-'], { cwd: attempt, input: archive.stdout })
    execFileSync(process.execPath, ['scripts/build.js'], { cwd: attempt })
    renameSync(attempt, directory)
  } catch (error) {
    rmSync(attempt, { recursive: true, force: true })
    if (!existsSync(directory)) throw error
  }
  return directory
}
