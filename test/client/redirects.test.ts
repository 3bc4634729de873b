import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { limitFetch } from 'weirkit/client'
import { startUpstream } from './upstream.ts'

const limited = () => limitFetch(createLimiter())

/** Redirects `/order` to `/result`, which is throttled twice. */
async function throttledAfter(status) {
  const seen = []
  const url = await startUpstream(async (request, response) => {
    seen.push(`${request.method} ${request.url} ${await text(request)}`.trim())
    if (request.url === '/order') response.writeHead(status, { location: '/result' }).end()
    else response.writeHead(seen.length < 4 ? 429 : 200, { 'retry-after': '0' }).end()
  })
  return { url, seen }
}

test.for([
  [303, 'GET /result'],
  [302, 'GET /result'],
  [307, 'POST /result one'],
])('after a %i, only the hop that was throttled is sent again', async ([status, hop]) => {
  const { url, seen } = await throttledAfter(status)
  const response = await limited()(`${url}/order`, { method: 'POST', body: 'one' })
  expect(seen).toEqual(['POST /order one', hop, hop, hop])
  expect([response.status, response.url, response.clone().redirected]).toEqual([200, `${url}/result`, true])
})

test('a Request, whose redirects `fetch` follows, is not sent again', async () => {
  const { url, seen } = await throttledAfter(303)
  const response = await limited()(new Request(`${url}/order`, { method: 'POST', body: 'one' }))
  expect([response.status, seen]).toEqual([429, ['POST /order one', 'GET /result']])
})

test('every kind of redirect ends as it does under plain `fetch`', async () => {
  let seen = []
  async function handler(request, response) {
    const { method, url, headers } = request
    seen.push([method, url, headers, await text(request)])
    const { status = 200, to } = Object.fromEntries(new URL(url, here).searchParams)
    const location = to === 'itself' ? url : to && Buffer.from(to).toString('latin1')
    response.writeHead(Number(status), location ? { location } : {}).end()
  }
  const [here, elsewhere] = [await startUpstream(handler), await startUpstream(handler)]
  const headers = { authorization: 'secret', cookie: 'a=1', 'content-language': 'en', 'x-own': 'kept' }
  const inits = [
    () => undefined,
    () => ({ method: 'HEAD', headers }),
    () => ({ method: 'post', headers, body: 'one' }),
    () => ({ method: 'PUT', headers, body: new URLSearchParams({ a: '1' }) }),
    () => ({ method: 'POST', body: new Blob(['one']).stream(), duplex: 'half' }),
    () => ({ redirect: 'manual' }),
    () => ({ redirect: 'error' }),
  ]
  async function outcome(send, url, init) {
    seen = []
    const ending = await send(url, init).then(
      ({ status, url, redirected }) => ({ status, url, redirected }),
      ({ name }) => name,
    )
    return { ending, seen }
  }
  for (const status of [300, 301, 302, 303, 307, 308]) {
    for (const to of ['', '/café', `${elsewhere}/there`, 'data:,text', 'http://', 'itself']) {
      const url = `${here}/?${new URLSearchParams({ status, to })}`
      for (const init of inits) {
        expect(await outcome(limited(), url, init()), `${url} ${init}`).toEqual(
          await outcome(fetch, url, init()),
        )
      }
    }
  }
})
