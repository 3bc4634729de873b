// A real Postgres on loopback, in a directory of its own, for tests and benchmarks.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { condaBin } from './conda.js'

const NOBODY = 65_534

/** Options for `spawn`. Postgres and PgBouncer refuse to run as root. */
export const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined

/**
 * Where Postgres's programs are, as `condaBin` gives it. Root keeps them outside the project, whose folder
 * the unprivileged user may be unable to reach. They can't be moved once they are installed.
 *
 * @param {number} version
 */
export function postgresBin(version) {
  return condaBin(`postgresql=${version}`, UNPRIVILEGED && join(tmpdir(), 'weirkit-conda'))
}

/** A temporary directory that belongs to the user whom servers run as. */
export function serverDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'weirkit-postgres-'))
  if (UNPRIVILEGED) chownSync(directory, NOBODY, NOBODY)
  return directory
}

/**
 * Starts a server program, and resolves once its output matches `ready`. It is told to quit when this
 * process exits.
 *
 * @param {string} program
 * @param {string[]} args
 * @param {RegExp} ready
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function startServer(program, args, ready, options) {
  const child = spawn(program, args, { ...options, stdio: 'pipe' })
  const quit = () => child.kill('SIGQUIT')
  process.on('exit', quit)
  child.on('exit', () => process.off('exit', quit))
  let log = ''
  await new Promise((resolve, reject) => {
    child.on('error', reject).on('close', () => reject(new Error(`${program} stopped:\n${log}`)))
    for (const output of [child.stdout, child.stderr]) {
      output.on('data', (data) => {
        log = (log + data).slice(-10_000)
        if (ready.test(log)) resolve(undefined)
      })
    }
  })
  return child
}

export class Postgres {
  /** @type {import('node:child_process').ChildProcess | undefined} */
  child
  directory = serverDirectory()

  /**
   * Makes an empty database cluster. `start` runs it.
   *
   * @param {string} bin from `postgresBin`
   * @param {number} port
   */
  constructor(bin, port) {
    this.connection = { host: '127.0.0.1', port, user: 'postgres', database: 'postgres' }
    this.options = { ...UNPRIVILEGED, cwd: this.directory, env: { LC_ALL: 'C', TZ: 'GMT' } }
    this.bin = bin
    const flags = ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync']
    execFileSync(join(this.bin, 'initdb'), flags, { ...this.options, stdio: 'pipe' })
  }

  async start() {
    const { host, port } = this.connection
    const flags = ['-D', 'data', '-h', host, '-p', String(port), '-k', '']
    this.child = await startServer(
      join(this.bin, 'postgres'),
      flags,
      /ready to accept connections/,
      this.options,
    )
    return this
  }

  async stop() {
    if (this.child?.kill('SIGQUIT')) await once(this.child, 'exit')
    rmSync(this.directory, { recursive: true, force: true })
  }
}
