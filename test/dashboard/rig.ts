import { once } from 'node:events'
import { createServer } from 'node:http'
import express from 'express'
import { onTestFinished } from 'vitest'
import { createDashboard } from 'weirkit/dashboard'
import { rateLimit } from 'weirkit/express'
import { START } from '../stores/rig.ts'

export const COMMAND = { 'Weirkit-Dashboard': '1' }

/** Serves a Node handler on loopback until the test ends, and gives its origin. */
export async function listen(handler) {
  const server = createServer(handler)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  return `http://127.0.0.1:${server.address().port}`
}

/** Sends a command as the page does, to a URL or straight to a dashboard's `fetch`. */
export async function command(to, body, headers = {}) {
  const init = { method: 'POST', headers: { ...COMMAND, ...headers }, body: JSON.stringify(body) }
  const response = await (typeof to === 'string'
    ? fetch(to, init)
    : to.fetch(new Request('http://app.example/', init)))
  return { status: response.status, ...(await response.json()) }
}

/** An Express API with a dashboard at `url`, on a clock that stands still. `before` is middleware ahead of both. */
export async function serveApi({ limits = {}, options = {}, before = [] } = {}) {
  let now = START
  const limiter = rateLimit({
    name: 'api',
    overrides: true,
    clock: () => now,
    key: { header: 'x-customer' },
    rules: [
      { name: 'burst', limit: 20, window: '10s' },
      { name: 'daily', limit: 3, window: '1d' },
    ],
    ...limits,
  })
  onTestFinished(() => limiter.close())
  const dashboard = createDashboard({ limiters: [limiter], authorize: () => true, ...options })
  const app = express().set('trust proxy', 1)
  for (const middleware of before) app.use(middleware)
  app.use('/admin/limits', dashboard).use(limiter, (_request, response) => response.end())
  const origin = await listen(app)
  const url = `${origin}/admin/limits`

  /** The statuses of `count` requests from a client. */
  async function call({ id, ip = '192.0.2.1' }, count = 1) {
    const headers = { 'x-forwarded-for': ip, ...(id && { 'x-customer': id }) }
    const statuses = []
    while (statuses.length < count) statuses.push((await fetch(`${origin}/api`, { headers })).status)
    return statuses
  }
  return {
    limiter,
    dashboard,
    origin,
    url,
    call,
    send: (body) => command(url, body),
    wait: (ms) => (now += ms),
  }
}
