// Limits the events of Socket.IO clients. Run with `node examples/socket-io/server.js`.
import { createServer } from 'node:http'
import { Server } from 'socket.io'
import { createLimiter } from 'weirkit'

// A Map, because the client chooses the event's name, and `constructor` is in every object.
const COSTS = new Map([['search', 5]])

/** @param {{ clock?: () => number }} [options] */
export function buildServer({ clock } = {}) {
  const limiter = createLimiter({ algorithm: 'token-bucket', limit: 5, window: '1s', burst: 10, clock })
  const server = createServer()

  new Server(server).on('connection', (socket) => {
    const client = socket.handshake.address
    // This sees every event, even one that has no listener.
    socket.use(([event, ...values], next) => {
      const { allowed, retryAfterMs } = limiter.consumeSync(client, COSTS.get(event) ?? 1)
      if (allowed) return next()
      const acknowledge = values.at(-1)
      if (typeof acknowledge === 'function') acknowledge({ retryAfterMs })
    })
    for (const event of ['say', 'search']) {
      socket.on(event, (text, acknowledge) => {
        if (typeof acknowledge === 'function') acknowledge({ [event]: text })
      })
    }
  })
  return server
}

if (process.argv[1] === import.meta.filename) {
  const port = Number(process.env.PORT ?? 3000)
  buildServer().listen(port, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${port}`))
}
