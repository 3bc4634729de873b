// Real servers on loopback, each in a directory of its own.
import { spawn } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Redis } from 'ioredis'
import { describe } from 'vitest'
import { condaBin } from '../../scripts/conda.js'

export const HOST = '127.0.0.1'

const BUILDS = {
  'Redis 6.2': { spec: 'redis-server=6.2', program: 'redis-server' },
  Redis: { spec: 'redis-server', program: 'redis-server', anyVersion: true },
  Valkey: { spec: 'valkey-server', program: 'valkey-server', anyVersion: true },
}

export const SERVERS = Object.keys(BUILDS)

/** conda-forge's build, which is the newest; failing that, one on the PATH. */
function findBinary(name) {
  const { spec, program, anyVersion } = BUILDS[name]
  let installed: string | undefined
  try {
    installed = condaBin(spec)
  } catch (error) {
    console.warn(error.message)
  }
  const places = [installed, ...(anyVersion ? process.env.PATH.split(delimiter) : [])]
  return places
    .filter(Boolean)
    .map((place) => join(place, program))
    .find(existsSync)
}

/** A `describe` whose body gets the server's binary. Without one it skips, but in CI it fails. */
export function describeWith(name, title, body) {
  const binary = findBinary(name)
  if (binary) return describe(title, { timeout: 120_000 }, () => body(binary))
  const problem = `There is no ${name} server to test with. Install micromamba, and it will be fetched.`
  if (process.env.CI === 'true') throw new Error(problem)
  process.stderr.write(`\nSKIPPING "${title}". ${problem}\n`)
  return describe.skip(title, () => body(undefined))
}

/** Polls until `condition` holds. A throw counts as not yet. */
export async function until(condition, timeoutMs = 60_000) {
  const giveUpAt = Date.now() + timeoutMs
  for (let cause: unknown; ; await sleep(10)) {
    try {
      const value = await condition()
      if (value) return value
    } catch (error) {
      cause = error
    }
    if (Date.now() > giveUpAt) throw new Error(`Gave up waiting for ${condition}`, { cause })
  }
}

/** Below the range that the system hands out, so no other socket takes it while its server restarts. */
export async function freePort() {
  for (;;) {
    const port = randomInt(10_000, 32_000)
    const listener = createServer().listen(port, HOST)
    try {
      await once(listener, 'listening')
      await once(listener.close(), 'close')
      return port
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error
    }
  }
}

const running = new Set()
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL')
})

export class Server {
  directory = mkdtempSync(join(tmpdir(), 'weirkit-redis-'))

  /** @param settings lines of its configuration file */
  static async start(binary, settings = [], flags = []) {
    const server = Object.assign(new Server(), { binary, flags, port: await freePort() })
    const base = [`port ${server.port}`, `bind ${HOST}`, `dir ${server.directory}`]
    if (!flags.includes('--sentinel')) base.push('save ""', 'repl-diskless-sync-delay 0')
    writeFileSync(join(server.directory, 'server.conf'), [...base, ...settings, ''].join('\n'))
    await server.restart()
    return server
  }

  /** Starts it, empty. */
  async restart() {
    const child = spawn(this.binary, [join(this.directory, 'server.conf'), ...this.flags])
    this.child = child
    running.add(child)
    let log = ''
    await new Promise((resolve, reject) => {
      child.on('error', reject).on('exit', () => reject(new Error(`The server stopped:\n${log}`)))
      child.stdout.on('data', (data) => {
        log += data
        if (/Ready to accept connections|\+monitor/.test(log)) resolve()
      })
    })
    this.admin = new Redis({ host: HOST, port: this.port, retryStrategy: () => 20 }).on('error', () => {})
    await this.admin.ping()
  }

  call(...command) {
    return this.admin.call(...command)
  }

  freeze() {
    this.child.kill('SIGSTOP')
  }

  thaw() {
    this.child.kill('SIGCONT')
  }

  async kill() {
    this.admin.disconnect()
    if (!running.delete(this.child)) return
    this.child.kill('SIGKILL')
    await once(this.child, 'exit')
  }

  async stop() {
    await this.kill()
    rmSync(this.directory, { recursive: true, force: true })
  }
}
