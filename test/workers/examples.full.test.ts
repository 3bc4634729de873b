import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { get } from 'node:http'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'

const example = (path) => fileURLToPath(new URL(`../../examples/${path}`, import.meta.url))

test('the threads example does 10 of its 20 jobs, and exits', async () => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [example('threads/main.js')])
  expect(stdout.match(/of its 5 jobs/g)).toHaveLength(4)
  expect(stdout).toContain('Together they did 10.')
  expect(stderr).toBe('')
})

test("the cluster example's four workers, behind one port, admit exactly the limit", async () => {
  const primary = spawn(process.execPath, [example('cluster/server.js')], {
    env: { ...process.env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  // The workers hold the same output open, so this waits for them too.
  const closed = once(primary, 'close')
  onTestFinished(async () => {
    primary.kill()
    await closed
  })
  const [url] = /http:\S+/.exec(String(await once(primary.stdout, 'data')))

  // A connection for each request, so that they spread over the workers.
  async function request() {
    const [response] = await once(get(url, { agent: false }), 'response')
    await once(response.resume(), 'end')
    return { status: response.statusCode, worker: response.headers['x-worker'] }
  }
  const responses = []
  for (let wave = 0; wave < 8; wave++)
    responses.push(...(await Promise.all(Array.from({ length: 40 }, request))))

  const withStatus = (status) => responses.filter((response) => response.status === status)
  expect([withStatus(200).length, withStatus(429).length]).toEqual([100, 220])
  expect(new Set(responses.map((response) => response.worker)).size).toBe(4)
})
