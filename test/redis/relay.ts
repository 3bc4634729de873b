import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { HOST } from './servers.ts'

/** Writes to a socket after a delay, in order. */
function delayed(socket, delayMs) {
  let written = Promise.resolve()
  return (data) => {
    const waitMs = delayMs()
    written = Promise.all([written, waitMs > 0 && sleep(waitMs)]).then(() => void socket.write(data))
  }
}

/**
 * Stands between clients and a server. It can delay each direction by `delayMs()`, or swallow a
 * script's reply and hang up.
 */
export async function startRelay(port, delayMs = () => 0) {
  const relay = { kind: 'single', port: 0, toLose: 0, lost: 0 }
  const sockets = new Set()
  const listener = createServer((near) => {
    const far = connect(port, HOST)
    const [toFar, toNear] = [far, near].map((socket) => delayed(socket, delayMs))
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
      toFar(data)
    })
    far.on('data', (data) => {
      if (!doomed) return void toNear(data)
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
