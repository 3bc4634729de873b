import { limiter } from '../limiter.js'

export const GET = limiter.wrap(() => new Response('two'))
