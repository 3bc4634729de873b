// The steps of the Fetch standard's "HTTP-redirect fetch". `fetch` would take them itself, but a throttled hop
// could then be tried again only by repeating the requests before it, which the upstream has accepted.

const REDIRECT_STATUSES = [301, 302, 303, 307, 308]
const BODY_HEADERS = [
  'content-encoding',
  'content-language',
  'content-length',
  'content-location',
  'content-type',
]
const ORIGIN_HEADERS = ['authorization', 'cookie', 'host', 'proxy-authorization']
const MOST_REDIRECTS = 20

/** One request of a chain. */
export interface Hop {
  readonly url: string
  readonly init: RequestInit | undefined
  /** How many redirects led to it. */
  readonly redirects: number
  /** Whether its body can be sent only once. */
  readonly isStreamed: boolean
}

export function isRedirect({ status, headers }: Response): boolean {
  return REDIRECT_STATUSES.includes(status) && headers.has('location')
}

/** The arguments of the request that a redirect asks for. It throws a `TypeError` where `fetch` would. */
export function nextHop(
  { url, init, redirects, isStreamed }: Hop,
  response: Response,
): [string, RequestInit] {
  const { status } = response
  // A header's value has a character for each byte, and the URL parser would encode those as UTF-8 again.
  const location = response.headers.get('location')!.replace(/[\x80-\xff]/g, percentEncode)
  const target = new URL(location, url)
  if (!/^https?:$/.test(target.protocol)) throw new TypeError('A redirect leads to a URL that is not HTTP.')
  if (redirects === MOST_REDIRECTS) throw new TypeError(`There are more than ${MOST_REDIRECTS} redirects.`)
  if (isStreamed && status !== 303)
    throw new TypeError('A redirect asks for a body again, which is a stream.')

  const method = init?.method?.toUpperCase() ?? 'GET'
  const becomesGet = status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST'
  const headers = new Headers(init?.headers)
  if (becomesGet) for (const name of BODY_HEADERS) headers.delete(name)
  if (target.origin !== new URL(url).origin) for (const name of ORIGIN_HEADERS) headers.delete(name)
  return [target.href, { ...init, headers, ...(becomesGet && { method: 'GET', body: null }) }]
}

function percentEncode(byte: string): string {
  return `%${byte.charCodeAt(0).toString(16).toUpperCase()}`
}
