// Run inside an app whose packages are too old for weirkit: prints the code of the error that each gives.
import fastify from 'fastify'
import { rateLimit } from 'weirkit/fastify'
import { RateLimitModule } from 'weirkit/nest'

const uses = {
  nest: () => RateLimitModule.forRoot(),
  fastify: () => fastify().register(rateLimit).ready(),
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
