import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { condaBin } from '../../scripts/conda.js'

export async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1')
  await once(listener, 'listening')
  const { port } = listener.address()
  await once(listener.close(), 'close')
  return port
}

/** Starts conda-forge's newest Redis, or else the one on the PATH, with nothing saved to disk. */
export async function startRedis() {
  const port = await freePort()
  const binary = join(condaBin('redis-server') ?? '', 'redis-server')
  const child = spawn(binary, ['--port', port, '--bind', '127.0.0.1', '--save', ''])
  let log = ''
  await new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', () => reject(new Error(`Redis stopped:\n${log}`)))
    child.stdout.on('data', (data) => {
      log += data
      if (log.includes('Ready to accept connections')) resolve()
    })
  })
  return {
    port,
    version: /version=([\d.]+)/.exec(log)?.[1],
    async stop() {
      if (child.kill()) await once(child, 'exit')
    },
  }
}
