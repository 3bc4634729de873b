import { expect, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { limitFetch } from 'weirkit/client'
import { startUpstream } from './upstream.ts'

/** Redirects `/order` to `/result`, which is throttled twice. */
async function throttledAfter(status) {
  const seen = []
  const url = await startUpstream((request, response) => {
    seen.push(`${request.method} ${request.url}`)
    if (request.url === '/order') response.writeHead(status, { location: '/result' }).end()
    else response.writeHead(seen.length < 6 ? 429 : 200, { 'retry-after': '0' }).end()
  })
  return { url: `${url}/order`, seen }
}

test.for([
  ['POST', 303],
  ['POST', 302],
  ['DELETE', 303],
])('a %s that was answered %i is not sent again when the next hop is throttled', async ([method, status]) => {
  const { url, seen } = await throttledAfter(status)
  const response = await limitFetch(createLimiter())(url, { method, body: 'one' })
  expect([response.status, response.redirected]).toEqual([429, true])
  expect(seen).toEqual([`${method} /order`, 'GET /result'])
})

test.for(['GET', 'HEAD'])('a %s is tried again after a redirect', async (method) => {
  const { url, seen } = await throttledAfter(302)
  const response = await limitFetch(createLimiter())(new Request(url, { method }))
  expect([response.status, seen.length]).toEqual([200, 6])
})

test('a credential that the `fetch` option adds does not follow a redirect to another origin', async () => {
  const elsewhere = await startUpstream((request, response) => response.end(request.headers.authorization))
  const url = await startUpstream((_, response) => response.writeHead(302, { location: elsewhere }).end())
  const signed = (input, init) => fetch(input, { ...init, headers: { authorization: 'secret' } })
  const response = await limitFetch(createLimiter(), { fetch: signed })(url)
  expect([response.url, await response.text()]).toEqual([`${elsewhere}/`, ''])
})
