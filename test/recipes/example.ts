import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'
import { START } from '../stores/rig.ts'

export const examplePath = (path) => fileURLToPath(new URL(`../../examples/${path}`, import.meta.url))

/** Serves an example on loopback, on a clock that stands at `START` until it is moved. */
export async function serveExample(buildServer, options = {}) {
  let now = START
  const server = await buildServer({ clock: () => now, ...options })
  const sockets = new Set()
  server.on('connection', (socket) => sockets.add(socket))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy()
    server.close()
  })
  const { port } = server.address()
  return {
    server,
    port,
    url: `http://127.0.0.1:${port}`,
    wait(ms) {
      now += ms
    },
  }
}

/** Runs an example as a program on a free port, and resolves to its URL once it listens. */
export async function runExample(path) {
  const probe = createServer()
  await once(probe.listen(0, '127.0.0.1'), 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')

  const child = spawn(process.execPath, [examplePath(path)], {
    env: { ...process.env, PORT: port },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  onTestFinished(() => void child.kill())
  const url = `http://127.0.0.1:${port}`
  for await (const output of child.stdout) if (String(output).includes(url)) return url
  throw new Error(`${path} ended before it listened`)
}

/** How many times each value occurs. */
export function tally(values) {
  const counts = {}
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1
  return counts
}

/** Scrapes `weirkit_decisions_total` as `{ '<rule> allowed|refused[ shadow]': count }`. */
export async function scrape(url) {
  const text = await (await fetch(`${url}/metrics`)).text()
  const series =
    /^weirkit_decisions_total\{rule="(.+?)",allowed="(\w+)",shadow="(\w+)",degraded="false".*\} (\d+)$/gm
  const counts = {}
  for (const [, rule, allowed, shadow, count] of text.matchAll(series)) {
    counts[`${rule} ${allowed === 'true' ? 'allowed' : 'refused'}${shadow === 'true' ? ' shadow' : ''}`] =
      Number(count)
  }
  return { text, counts }
}
