// Programs that tests and benchmarks need, from conda-forge, kept under `.cache/`.
import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const cache = fileURLToPath(new URL('../.cache/conda', import.meta.url))

/**
 * The `bin` directory of a conda-forge package, installed if need be. `undefined` if that would take
 * micromamba and there is none. Throws if the installation fails.
 *
 * @param {string} spec such as `redis-server=6.2` or `nodejs=24`
 * @param {string} [home] another place to keep it
 * @returns {string | undefined}
 */
export function condaBin(spec, home = cache) {
  const link = join(home, spec.replace(/[^\w.-]+/g, '-'))
  const bin = join(link, 'bin')
  if (existsSync(bin)) return bin

  // An environment can't be moved once made. So each process installs into a directory of its own,
  // and the first to finish links it into place.
  mkdirSync(home, { recursive: true })
  const attempt = mkdtempSync(`${link}.`)
  chmodSync(attempt, 0o755)
  const discard = () => rmSync(attempt, { recursive: true, force: true })
  const command = ['create', '-y', '-q', '-p', join(attempt, 'env'), '-c', 'conda-forge', spec]
  const { error, status, stdout, stderr } = spawnSync('micromamba', command, { encoding: 'utf8' })
  if (status !== 0) {
    discard()
    if (existsSync(bin)) return bin
    if (error && 'code' in error && error.code === 'ENOENT') return undefined
    throw new Error(`micromamba could not install ${spec}:\n${stdout}${stderr}`, { cause: error })
  }
  try {
    symlinkSync(join(basename(attempt), 'env'), link)
  } catch (failure) {
    discard()
    if (!existsSync(bin)) throw failure
  }
  return bin
}
