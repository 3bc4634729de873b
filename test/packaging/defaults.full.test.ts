// The main job, as someone who has read ten lines sets it up: from the packed package, over real sockets.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { copyCheckout, emptyProject, install, lend, pack } from './project.ts'

const SLOW = 240_000
const scratch = emptyProject()
const project = emptyProject(scratch)

beforeAll(async () => {
  const checkout = join(scratch, 'checkout')
  await copyCheckout(checkout)
  await install(project, await pack(checkout, scratch))
  lend(project, 'express', 'fastify', 'koa')
  copyFileSync(new URL('apps/limited.js', import.meta.url), join(project, 'limited.js'))
}, SLOW)

afterAll(() => rmSync(scratch, { recursive: true, force: true }), SLOW)

/** Every header in which a client might claim to be someone new. */
function disguise(i) {
  const address = `203.0.113.${i}`
  const names = ['x-forwarded-for', 'x-real-ip', 'x-client-ip', 'cf-connecting-ip', 'true-client-ip']
  return {
    ...Object.fromEntries(names.map((name) => [name, address])),
    forwarded: `for=${address}`,
    'x-user-id': `user-${i}`,
    'x-api-key': `key-${i}`,
    authorization: `Bearer ${i}`,
  }
}

describe.for(['express', 'fastify', 'koa'])('%s', (framework) => {
  async function start(...options) {
    const args = ['--no-warnings', 'limited.js', framework, ...options.map((each) => JSON.stringify(each))]
    const child = spawn(process.execPath, args, { cwd: project, stdio: ['ignore', 'pipe', 'inherit'] })
    onTestFinished(() => void child.kill())
    const port = Number(String(await once(child.stdout, 'data')))
    const get = (path, headers) => fetch(`http://127.0.0.1:${port}${path}`, { headers })

    /** Sends 150 requests at once, and counts them by status. */
    async function flood(headersOf) {
      const counts = {}
      const send = async (_, i) => {
        const response = await get('/', headersOf(i))
        await response.text()
        counts[response.status] = (counts[response.status] ?? 0) + 1
      }
      await Promise.all(Array.from({ length: 150 }, send))
      return counts
    }
    return { get, flood }
  }

  test('admits exactly 100 whatever headers the client sends, and then answers 429 with JSON', async () => {
    const { get, flood } = await start()
    expect(await flood(disguise)).toEqual({ 200: 100, 429: 50 })
    const refused = await get('/', disguise(200))
    expect([refused.status, refused.headers.get('content-type')]).toEqual([
      429,
      expect.stringMatching(/^application\/json/),
    ])
    expect(await refused.json()).toMatchObject({
      error: 'Too Many Requests',
      retryAfter: Number(refused.headers.get('retry-after')),
    })
  })

  test("charges a route's cost", async () => {
    const { get, flood } = await start()
    expect((await get('/report', disguise(200))).headers.get('ratelimit-remaining')).toBe('80')
    expect(await flood(disguise)).toEqual({ 200: 80, 429: 70 })
  })

  test('with the header key, gives each user a budget of their own', async () => {
    const { flood } = await start({ key: { header: 'x-user-id' } })
    for (const headers of [{ 'x-user-id': 'ann' }, { 'x-user-id': 'bob' }, {}])
      expect(await flood(() => headers)).toEqual({ 200: 100, 429: 50 })
  })
})
