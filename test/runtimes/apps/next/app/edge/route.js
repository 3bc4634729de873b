import { rateLimit } from 'weirkit/fetch'
import { scenarios } from '../../../scenarios.js'

export const runtime = 'edge'
export const GET = rateLimit({ ...scenarios.proxied.options, key: { header: 'x-user-id' } }).wrap(
  () => new Response(EdgeRuntime),
)
