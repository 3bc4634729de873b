import { NextResponse } from 'next/server'
import { rateLimit } from 'weirkit/fetch'
import { scenarios } from '../scenarios.js'

const table = { routes: { '/guarded/table': { limit: 1, window: '1h', algorithm: 'sliding-log' } } }
const { proxied, login } = scenarios
const guards = new Map(
  Object.entries({ proxied: proxied.options, login: login.options, table }).map(([name, options]) => [
    `/guarded/${name}`,
    rateLimit({ trustProxy: 1, ...options }).wrap(() => NextResponse.next()),
  ]),
)

export const proxy = (request, event) => guards.get(request.nextUrl.pathname)(request, event)
export const config = { matcher: '/guarded/:name' }
