import { once } from 'node:events'
import { connect } from 'node:net'
import supertest from 'supertest'
import { onTestFinished } from 'vitest'
import { START } from '../stores/rig.ts'

const ok = async ({ decision }) => ({ status: 200, body: decision })

/**
 * Serves an app on loopback, on a clock that stands at `START` until it is moved.
 *
 * `routes` maps `'METHOD /path'` to a handler, or to `{ cost, handler }`. A handler is given
 * `{ request, decision, req, res }` and returns `{ status, body }`, or nothing if it writes to `res`
 * itself. `true` is the handler that answers 200 with the decision.
 */
export async function serve(
  driver,
  options = {},
  { routes = { 'GET /': true }, host = '127.0.0.1', ...setup } = {},
) {
  let now = START
  const warnings = []
  const handled = []
  const shared = { clock: () => now, onWarning: (warning) => warnings.push(warning.code) }
  const { server, limiter, close } = await driver.build(
    { ...shared, ...options },
    {
      trustProxy: false,
      ...setup,
      second: setup.second && { ...shared, ...setup.second },
      routes: Object.entries(routes).map(([pattern, route]) => {
        const [method, path] = pattern.split(' ')
        const { cost, handler = ok } = typeof route === 'function' ? { handler: route } : { ...route }
        const noted = async (call) => {
          handled.push(pattern)
          return handler(call)
        }
        return { method, path, cost, handler: noted }
      }),
    },
  )

  const sockets = new Set()
  server.on('connection', (socket) => sockets.add(socket))
  await once(server.listen(0, host), 'listening')
  onTestFinished(async () => {
    for (const socket of sockets) socket.destroy()
    server.close()
    await limiter.close()
    await close?.()
  })

  const { port } = server.address()
  const url = `http://127.0.0.1:${port}`
  const client = supertest(url)
  const get = (path = '/', headers = {}) => client.get(path).set(headers)

  async function open() {
    const socket = connect(port, '127.0.0.1').on('error', () => {})
    await once(socket, 'connect')
    return socket
  }

  return {
    url,
    port,
    client,
    limiter,
    warnings,
    /** The pattern of each handler that has run. */
    handled,
    get,
    open,
    wait(ms) {
      now += ms
    },
    /** The statuses of `count` requests, one after another. `headers` may be a function of the index. */
    async statuses(count, path = '/', headers = {}) {
      const statuses = []
      for (let i = 0; i < count; i++) {
        statuses.push((await get(path, typeof headers === 'function' ? headers(i) : headers)).status)
      }
      return statuses
    },
    /** Sends a request line as it is, where an HTTP client would tidy it. Resolves to the response's text. */
    async raw(line, rest = '\r\n') {
      const socket = await open()
      socket.write(`${line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n${rest}`)
      return Buffer.concat(await socket.toArray()).toString()
    },
  }
}

export const times = (count, value) => Array(count).fill(value)
export const remainingIn = (text) => Number(/^ratelimit-remaining: (\d+)/im.exec(text)?.[1])
export const rateHeaders = ({ headers }) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => /ratelimit|retry-after/.test(name)))
