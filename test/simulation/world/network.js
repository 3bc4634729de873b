/** The servers of a store that has partitions. */
export const SERVERS = 3

/**
 * Carries requests to the store, and replies back. Each is first a `message` event, in which faults may set:
 *
 * - `outMs` and `backMs`: how long the request and the reply take.
 * - `loses`: `'request'` or `'reply'`. With `breaks` the client hears of that as an error, and otherwise never.
 * - `resendsAfterMs`: the client sends the request again that long after the store has run it.
 */
export class Network {
  latencyMs = 1
  msPerKey = 0.003
  /** Whether each process has one connection to each server, which keeps its requests in order. */
  keepsOrder = true
  /** By process and server. A server takes its connections in turn, so one's backlog doesn't hold up another. */
  connections = new Map()

  constructor(world, random) {
    Object.assign(this, { world, random })
  }

  /** Resolves with what `serve` returns at the store. */
  request(process, server, keyCount, serve) {
    const { world } = this
    const message = { process, server, outMs: this.delayMs(), backMs: this.delayMs() }
    if (process !== world.auditor) world.emit('message', message)
    const name = `${process.name} ${server}`
    if (!this.connections.has(name)) this.connections.set(name, { lastArrival: 0, busyUntil: 0 })
    const connection = this.connections.get(name)

    return new Promise((resolve, reject) => {
      const reply = (tell, value) =>
        world.loop.at(world.now + message.backMs, process, () => {
          process.repliesAt ??= []
          process.repliesAt.push(world.now)
          tell(value)
        })
      const lose = () => message.breaks && reply(reject, new Error('The connection broke.'))
      const run = () => {
        world.tell(
          undefined,
          `runs a request of ${process.name}'s on server ${server}, with ${keyCount} keys`,
        )
        let result
        try {
          result = serve()
        } catch (error) {
          // A driver's `update` throws this when nobody waits. Anything else is a fault of the code or the model.
          if (error.name !== 'AbortError') throw error
          return reply(reject, error)
        }
        if (message.resendsAfterMs !== undefined) {
          world.loop.at(world.now + message.resendsAfterMs, undefined, run)
          message.resendsAfterMs = undefined
        } else if (message.loses === 'reply') {
          process.lostReplies = true
          lose()
        } else reply(resolve, result)
      }
      const arrive = () => {
        connection.busyUntil = Math.max(connection.busyUntil, world.now) + 0.05 + keyCount * this.msPerKey
        world.loop.at(connection.busyUntil, undefined, run)
      }
      if (message.loses === 'request') return lose()
      connection.lastArrival = Math.max(
        world.now + message.outMs,
        this.keepsOrder ? connection.lastArrival : 0,
      )
      world.loop.at(connection.lastArrival, undefined, arrive)
    })
  }

  delayMs() {
    return this.random.between(Math.floor(this.latencyMs * 0.7), this.latencyMs)
  }
}
