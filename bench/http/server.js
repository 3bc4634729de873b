// Serves one app, and answers its parent's questions about CPU time.
import { once } from 'node:events'
import { Duplex } from 'node:stream'
import { childInput } from '../harness.js'
import { apps } from './apps.js'

const input = childInput()
const server = await apps[input.framework](input)
await once(server.listen(0, '127.0.0.1'), 'listening')

const clientAt = {
  ipv4: (n) => `198.51.${n >> 8}.${n & 255}`,
  ipv6: (n) => `2001:db8:${n.toString(16)}:a1b2:c3d4:e5f6:7:8`,
}
const requests = Array.from({ length: input.proxied ? 10_000 : 1 }, (_, n) => {
  const forwarded = input.proxied ? `X-Forwarded-For: ${clientAt[input.proxied](n)}\r\n` : ''
  return Buffer.from(`GET /api/items/7 HTTP/1.1\r\nHost: localhost\r\n${forwarded}\r\n`)
})

/** A connection that never enters the kernel: Node's own parser and server, without the noise of sockets. */
class Wire extends Duplex {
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

const wires = Array.from({ length: 20 }, () => new Wire({ decodeStrings: false }))
for (const wire of wires) server.emit('connection', wire)

let sent = 0
async function feed(count) {
  const until = sent + count
  while (sent < until) {
    for (const wire of wires) wire.push(requests[sent++ % requests.length])
    do await new Promise(setImmediate)
    while (wires.some((wire) => wire.answered < sent / wires.length))
  }
}

function cpuMicroseconds() {
  const { user, system } = process.cpuUsage()
  return user + system
}

process.on('disconnect', () => process.exit())
process.on('message', async ({ feed: count = 0 }) => {
  await feed(count)
  process.send(cpuMicroseconds())
})
process.send(server.address().port)
