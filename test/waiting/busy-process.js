// A process that always has more jobs waiting than there are slots. It says when it has taken them all.
import { setTimeout as sleep } from 'node:timers/promises'
import { Redis } from 'ioredis'
import { createLimiter } from 'weirkit'
import { redisStore } from 'weirkit/redis'

const { port, rule } = JSON.parse(process.argv[2])

const store = redisStore({ client: new Redis(port, '127.0.0.1'), timeout: '1m' })
const limiter = createLimiter({ store, ...rule })
let started = 0

async function job() {
  if (++started === rule.limit) process.send('busy')
  await sleep(300)
}

for (let i = 0; i < 50; i++) {
  const next = () => limiter.run('k', job).then(next)
  next()
}
