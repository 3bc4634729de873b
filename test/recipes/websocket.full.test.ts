import { on, once } from 'node:events'
import { io } from 'socket.io-client'
import { describe, expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { buildServer as buildSocketIo } from '../../examples/socket-io/server.js'
import { buildServer as buildWs } from '../../examples/websocket/server.js'
import { times } from '../adapters/serve.ts'
import { serveExample } from './example.ts'

describe('ws', () => {
  async function connect({ url }, localAddress = '127.0.0.1') {
    const socket = new WebSocket(url, { localAddress }).on('error', () => {})
    const replies = on(socket, 'message')
    await once(socket, 'open')
    async function ask(text) {
      socket.send(text)
      return JSON.parse((await replies.next()).value[0])
    }
    return { socket, ask }
  }

  test("a client's connections share a burst of 10, and then wait for the refill", async () => {
    const app = await serveExample(buildWs)
    const [first, second, other] = [await connect(app), await connect(app), await connect(app, '127.0.0.2')]
    for (let i = 0; i < 10; i++) expect(await first.ask('hi')).toEqual({ echo: 'hi' })
    expect(await second.ask('hi')).toEqual({ retryAfterMs: 200 })
    expect(await other.ask('hi')).toEqual({ echo: 'hi' })
    app.wait(200)
    expect(await second.ask('hi')).toEqual({ echo: 'hi' })
  })

  test('a long message costs more', async () => {
    const { ask } = await connect(await serveExample(buildWs))
    expect(await ask('x'.repeat(8000))).toHaveProperty('echo')
    expect(await ask('x'.repeat(8000))).toEqual({ retryAfterMs: 1200 })
  })

  test('a flood gets 10 answers and 20 refusals, and is closed', async () => {
    const { socket } = await connect(await serveExample(buildWs))
    const kinds = []
    socket.on('message', (data) => kinds.push(...Object.keys(JSON.parse(data))))
    for (let i = 0; i < 500; i++) socket.send('hi')
    expect((await once(socket, 'close'))[0]).toBe(1008)
    expect(kinds).toEqual([...times(10, 'echo'), ...times(20, 'retryAfterMs')])
  })
})

describe('Socket.IO', () => {
  function connect({ url }, transport) {
    const socket = io(url, { transports: [transport], forceNew: true })
    onTestFinished(() => void socket.close())
    return socket
  }

  test('events have costs, which hold across connections and transports', async () => {
    const app = await serveExample(buildSocketIo)
    const [first, second] = [connect(app, 'websocket'), connect(app, 'polling')]
    for (let i = 0; i < 2; i++) expect(await first.emitWithAck('search', 'a')).toEqual({ search: 'a' })
    expect(await second.emitWithAck('say', 'a')).toEqual({ retryAfterMs: 200 })
    app.wait(200)
    expect(await second.emitWithAck('search', 'a')).toEqual({ retryAfterMs: 800 })
    expect(await second.emitWithAck('say', 'a')).toEqual({ say: 'a' })
  })

  test('events with no listener or no acknowledgement are counted too', async () => {
    const socket = connect(await serveExample(buildSocketIo), 'websocket')
    for (let i = 0; i < 6; i++) socket.emit('constructor').emit('say', 'a')
    expect(await socket.emitWithAck('say', 'a')).toEqual({ retryAfterMs: 200 })
  })
})
