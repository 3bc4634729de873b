import { rateLimit } from 'weirkit/fetch'
import { scenarios } from '../../../../scenarios.js'

const inNext = {
  ...scenarios,
  // A chunked body makes the limiter hand on a copy of the request, which must still be Next's kind.
  extras: {
    options: { cost: { bytes: 1000 } },
    handler: async (request, { params }) =>
      Response.json([
        request.nextUrl.search,
        request.cookies.get('a').value,
        await params,
        await request.text(),
      ]),
  },
  table: {
    options: { routes: { '/api/table': { limit: 1, window: '1h', algorithm: 'sliding-log' } } },
    handler: () => new Response('ok'),
  },
}
// Next tells no address, so `direct` is the scenario that fails.
const limiterOf = (name, options) => rateLimit(name === 'direct' ? options : { trustProxy: 1, ...options })
const wrapped = new Map(
  Object.entries(inNext).map(([name, { options, handler }]) => [
    name,
    limiterOf(name, options).wrap(handler),
  ]),
)

export const GET = async (request, context) => wrapped.get((await context.params).scenario)(request, context)
export const POST = GET
