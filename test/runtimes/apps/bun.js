import { Hono } from 'hono5'
import { buildApp, upgrading } from './app.js'
import { redisScenarios } from './redis.js'

// Hono's own helper for Bun answers an upgrade with an empty response too.
const upgrade = upgrading((request, server) => server.upgrade(request) && new Response(null))
const { url } = Bun.serve({
  hostname: '127.0.0.1',
  port: 0,
  fetch: buildApp(Hono, { upgrade, ...(await redisScenarios(process.env)) }),
  websocket: { message: (socket, message) => socket.send(message) },
})
console.log(url.href)
