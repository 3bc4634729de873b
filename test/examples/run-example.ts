import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'

/** Starts `examples/<name>/server.js` as a process of its own, which ends with the test. */
export function runExample(name, port = '0') {
  const script = fileURLToPath(new URL(`../../examples/${name}/server.js`, import.meta.url))
  const child = spawn(process.execPath, [script], { env: { ...process.env, PORT: port } })
  const output = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text
    })
  }
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }))

  function stop() {
    child.kill()
    return ended
  }
  onTestFinished(stop)

  return {
    ended,
    stop,
    /** The first text on stdout that matches. */
    async printed(pattern) {
      while (!pattern.test(output.stdout)) {
        const isOver = await Promise.race([once(child.stdout, 'data').then(() => false), ended])
        if (isOver) throw new Error(`The example ended without printing ${pattern}: ${output.stderr}`)
      }
      return pattern.exec(output.stdout)[0]
    },
  }
}

export const ORIGIN = /http:\/\/127\.0\.0\.1:\d+/
