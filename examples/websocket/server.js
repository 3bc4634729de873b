// Limits the messages of WebSocket clients, with `ws`. Run with `node examples/websocket/server.js`.
import { createServer } from 'node:http'
import { createLimiter } from 'weirkit'
import { WebSocketServer } from 'ws'

const POLICY_VIOLATION = 1008

/** @param {{ clock?: () => number }} [options] */
export function buildServer({ clock } = {}) {
  const messages = createLimiter({ algorithm: 'token-bucket', limit: 5, window: '1s', burst: 10, clock })
  const refusals = createLimiter({ algorithm: 'sliding-log', limit: 20, window: '1m', clock })
  const server = createServer()

  new WebSocketServer({ server, maxPayload: 8192 }).on('connection', (socket, request) => {
    // All of a client's connections share a budget, so reconnecting gains it nothing. Use the user, if you have one.
    const client = request.socket.remoteAddress ?? 'unknown'
    socket.on('error', () => socket.terminate())
    socket.on('message', (data) => {
      if (socket.readyState !== socket.OPEN) return
      const text = String(data)
      const { allowed, retryAfterMs } = messages.consumeSync(client, 1 + Math.floor(text.length / 1024))
      if (allowed) socket.send(JSON.stringify({ echo: text }))
      else if (refusals.consumeSync(client).allowed) socket.send(JSON.stringify({ retryAfterMs }))
      else socket.close(POLICY_VIOLATION, 'Too many messages')
    })
  })
  return server
}

if (process.argv[1] === import.meta.filename) {
  const port = Number(process.env.PORT ?? 3000)
  buildServer().listen(port, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${port}`))
}
