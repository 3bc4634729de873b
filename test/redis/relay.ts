import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { onTestFinished } from 'vitest'
import { HOST } from './servers.ts'

/** Stands between clients and a server. It can swallow a script's reply, and hang up. */
export async function startRelay(port) {
  const relay = { kind: 'single', port: 0, toLose: 0, lost: 0 }
  const sockets = new Set()
  const listener = createServer((near) => {
    const far = connect(port, HOST)
    let doomed = false
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay())
      socket.on('error', () => {}).on('close', () => [near, far].map((each) => each.destroy()))
    }
    near.on('data', (data) => {
      if (!doomed && relay.toLose > 0 && /evalsha/i.test(data)) {
        relay.toLose--
        doomed = true
      }
      far.write(data)
    })
    far.on('data', (data) => {
      if (!doomed) return void near.write(data)
      relay.lost++
      far.destroy()
    })
  })
  await once(listener.listen(0, HOST), 'listening')
  onTestFinished(() => {
    listener.close()
    for (const socket of sockets) socket.destroy()
  })
  relay.port = listener.address().port
  return relay
}
