import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'

/** Starts a request on a connection of its own, from a loopback address. A `body` is sent in chunks. */
export function open(url, { from = '127.0.0.1', body, ...options } = {}) {
  const outgoing = request(url, { localAddress: from, agent: false, ...options }).on('error', () => {})
  if (body !== undefined) outgoing.write(body)
  return outgoing.end()
}

export async function send(url, options) {
  const [response] = await once(open(url, options), 'response')
  return { status: response.statusCode, headers: response.headers, text: await text(response) }
}

/** The statuses of requests with each of these options, one after another. */
export async function statuses(url, ...each) {
  const found = []
  for (const options of each) found.push((await send(url, options)).status)
  return found
}

export const forwardedFor = (addresses) => ({ headers: { 'x-forwarded-for': addresses } })
