/** An escaped colon; a parameter, with its slash, pattern and question mark; a wildcard; or plain text. */
const TOKEN = /::|(\/?):(\w+)(?:\((?:[^()]|\([^()]*\))*\))?\??|(\*)$|[^:/*]+|./gs

/** Plain text, or a parameter to fill in. */
type Part = string | { readonly slash: string; readonly name: string }

/** By the text of a route. There are only as many as the app declares. */
const partsOfRoute = new Map<string, readonly Part[]>()

function parseRoute(route: string): Part[] {
  const parts: Part[] = []
  for (const [token, slash = '', parameter, wildcard] of route.matchAll(TOKEN)) {
    const name = parameter ?? wildcard
    const text = token === '::' ? ':' : token
    if (name !== undefined) parts.push({ slash, name })
    else parts.push(typeof parts.at(-1) === 'string' ? parts.pop() + text : text)
  }
  partsOfRoute.set(route, parts)
  return parts
}

/**
 * The path of a request that Fastify has matched to `route`, however the client spelt it: the route
 * with its parameters filled in.
 */
export function fillRoute(route: string, parameters: unknown): string {
  let path = ''
  for (const part of partsOfRoute.get(route) ?? parseRoute(route)) {
    if (typeof part === 'string') path += part
    else path += fill(part, (parameters as Record<string, string | undefined>)[part.name])
  }
  return path
}

function fill({ slash, name }: Exclude<Part, string>, value: string | undefined): string {
  if (value === undefined) return ''
  if (name === '*') return value.replaceAll('%', '%25')
  // An empty parameter is still a segment, and must match `:name`.
  if (value === '') return `${slash}%00`
  return slash + (/[%/]/.test(value) ? value.replace(/[%/]/g, encodeURIComponent) : value)
}
