import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { onTestFinished } from 'vitest'

/**
 * Stands between pools and a Postgres server. While it is `silent` it passes nothing on, and a connection that has
 * met that stays open and dead for good, as after a failover.
 */
export async function startProxy({ connection }) {
  const sockets = new Set()
  const dead = new Set()
  const proxy = {
    connection,
    silent: false,
    /** The dead connections that their clients have yet to close. */
    dead,
    /** Is called with each piece of data, just before it is passed on. */
    onData(_data) {},
  }
  const listener = createServer((near) => {
    const far = connect(connection.port, connection.host)
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay())
      from.on('error', () => {})
      from.on('data', (data) => {
        proxy.onData(data)
        if (proxy.silent && !near.destroyed) dead.add(near)
        if (!dead.has(near)) to.write(data)
      })
    }
    far.on('close', () => dead.has(near) || near.end())
    near.on('close', () => {
      dead.delete(near)
      far.destroy()
    })
  })
  await once(listener.listen(0, connection.host), 'listening')
  proxy.connection = { ...connection, port: listener.address().port }
  onTestFinished(() => {
    listener.close()
    for (const socket of sockets) socket.destroy()
  })
  return proxy
}
