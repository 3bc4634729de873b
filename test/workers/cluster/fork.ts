import cluster from 'node:cluster'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { deserialize, serialize } from 'node:v8'

/** Forks a real worker of this process. `order` has it run one of the orders in `worker.js`. */
export async function fork(serialization = 'json') {
  const exec = fileURLToPath(new URL('./worker.js', import.meta.url))
  cluster.setupPrimary({
    exec,
    execArgv: [],
    args: [],
    serialization,
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  })
  const worker = cluster.fork()
  const closed = once(worker.process, 'close')
  const waiting = new Map()
  let lastId = 0
  await once(worker, 'message')
  worker.on('message', (message) => {
    waiting.get(message?.id)?.(deserialize(Buffer.from(message.result, 'base64')))
    waiting.delete(message?.id)
  })

  return {
    worker,
    closed,
    order: (...order) =>
      new Promise((resolve) => {
        waiting.set(++lastId, resolve)
        worker.send({ id: lastId, order: serialize(order).toString('base64') })
      }),
    async kill() {
      worker.process.kill('SIGKILL')
      worker.process.stdout.resume()
      await closed
    },
  }
}
