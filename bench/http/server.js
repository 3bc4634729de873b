// Serves one app under an unbroken load, and reports its CPU time for a request.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { Duplex } from 'node:stream'
import { childInput, report } from '../harness.js'
import { apps } from './apps.js'

const WARM_UP_SLICES = 5
const MEASURED_SLICES = 10

const input = childInput()
const server = await apps[input.framework](input)

const clientAt = {
  ipv4: (n) => `198.51.${n >> 8}.${n & 255}`,
  ipv6: (n) => `2001:db8:${n.toString(16)}:a1b2:c3d4:e5f6:7:8`,
}
const requests = Array.from({ length: input.proxied ? 10_000 : 1 }, (_, n) => {
  const forwarded = input.proxied ? `X-Forwarded-For: ${clientAt[input.proxied](n)}\r\n` : ''
  return Buffer.from(`GET /api/items/7 HTTP/1.1\r\nHost: localhost\r\n${forwarded}\r\n`)
})

/** A connection that never enters the kernel: Node's own parser and server, without the noise of sockets. */
class FakeSocket extends Duplex {
  remoteAddress = '198.51.100.7'
  answered = 0

  _read() {}

  _write(chunk, _encoding, done) {
    this._writev([{ chunk }], done)
  }

  _writev([{ chunk }], done) {
    if (chunk.length > 12 && chunk.slice(0, 12).toString() !== 'HTTP/1.1 200')
      throw new Error(`Not admitted: ${chunk}`)
    if (chunk.length > 12) this.answered++
    done()
  }
}

const sockets = Array.from({ length: 20 }, () => new FakeSocket({ decodeStrings: false }))
for (const socket of sockets) server.emit('connection', socket)

let sent = 0
async function sendInProcess(count) {
  const until = sent + count
  while (sent < until) {
    for (const socket of sockets) socket.push(requests[sent++ % requests.length])
    do await new Promise(setImmediate)
    while (sockets.some((socket) => socket.answered < sent / sockets.length))
  }
}

async function connectLoad() {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}/api/items/7`
  const load = fork(new URL('load.js', import.meta.url))
  load.on('exit', () => process.exit(1))
  return async (amount) => {
    load.send({ url, amount })
    const [admitted] = await once(load, 'message')
    if (admitted !== amount) throw new Error(`Only ${admitted} of ${amount} requests were admitted`)
  }
}

function cpuMicroseconds() {
  const { user, system } = process.cpuUsage()
  return user + system
}

const send = input.overSockets ? await connectLoad() : sendInProcess
const slices = []
for (let i = 0; i < WARM_UP_SLICES + MEASURED_SLICES; i++) {
  const before = cpuMicroseconds()
  await send(input.requests)
  slices.push((cpuMicroseconds() - before) / input.requests)
}
// A busy machine only ever adds time, and can add more than any limiter does. The quickest slice has the least of
// that, and is still long enough to include its share of garbage collection.
report({ cpu: Math.min(...slices.slice(WARM_UP_SLICES)) })
