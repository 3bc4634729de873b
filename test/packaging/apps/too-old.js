// Run inside an app whose packages are too old for weirkit: prints the code of the error that each gives.
import { Socket } from 'node:net'
import fastify from 'fastify'
import redis from 'redis'
import { rateLimit } from 'weirkit/fastify'
import { RateLimitModule } from 'weirkit/nest'
import { redisStore } from 'weirkit/redis'

const uses = {
  nest: () => RateLimitModule.forRoot(),
  fastify: () => fastify().register(rateLimit).ready(),
  // A client on a socket of its own connects to nothing.
  redis: () => redisStore({ client: new redis.RedisClient({}, new Socket()) }),
}

const codes = {}
for (const [name, use] of Object.entries(uses)) {
  try {
    await use()
  } catch (error) {
    codes[name] = error.code ?? error.message
  }
}
console.log(JSON.stringify(codes))
