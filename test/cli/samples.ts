export const START = Date.UTC(2025, 9, 10, 12)

export function hit(second, address = '203.0.113.7', more = {}) {
  return {
    at: START + second * 1000,
    address,
    method: 'GET',
    url: '/items',
    status: 200,
    headers: {},
    ...more,
  }
}

export function times(count, make) {
  return Array.from({ length: count }, (_, i) => make(i))
}

export function stamp(at, offsetMinutes = 0) {
  const [, day, month, year, clock] = new Date(at + offsetMinutes * 60_000).toUTCString().split(' ')
  const size = Math.abs(offsetMinutes)
  const offset = String(Math.floor(size / 60) * 100 + (size % 60)).padStart(4, '0')
  return `${day}/${month}/${year}:${clock} ${offsetMinutes < 0 ? '-' : '+'}${offset}`
}

export function common({ at, address, method, url, status, user = '-', offsetMinutes }) {
  return `${address} - ${user} [${stamp(at, offsetMinutes)}] "${method} ${url} HTTP/1.1" ${status} 512`
}

export function combined(request) {
  return `${common(request)} "-" "${request.agent ?? 'curl/8.14.1'}"`
}

export function pinoHttp({ at, address, method, url, status, headers }, id = 1) {
  const req = { id, method, url, headers, remoteAddress: address, remotePort: 50000 }
  const base = { level: 30, time: at, pid: 7, hostname: 'api', req }
  return [
    JSON.stringify({ ...base, msg: 'from a handler' }),
    JSON.stringify({ ...base, res: { statusCode: status }, responseTime: 3, msg: 'request completed' }),
  ]
}

export function caddy({ at, address, method, url, status, headers }) {
  const listed = Object.entries(headers).map(([name, value]) => [
    name.replace(/\b\w/g, (letter) => letter.toUpperCase()),
    [value],
  ])
  const request = {
    remote_ip: address,
    client_ip: address,
    method,
    uri: url,
    headers: Object.fromEntries(listed),
  }
  const base = { level: 'info', ts: at / 1000, request, duration: 0.001, status }
  return [
    ...(status >= 400 ? [JSON.stringify({ ...base, logger: 'http.log.error', msg: '' })] : []),
    JSON.stringify({ ...base, logger: 'http.log.access.log0', msg: 'handled request', bytes_read: 0 }),
  ]
}

export function caddyConsole(request) {
  return caddy(request).map((line) => {
    const { ts, level, logger, msg, ...fields } = JSON.parse(line)
    const time = new Date(ts * 1000).toISOString().replaceAll('-', '/').replace('T', ' ').slice(0, -1)
    const colouredLevel = `\x1b[34m${level.toUpperCase()}\x1b[0m`
    return [time, colouredLevel, logger, msg || 'failed', JSON.stringify(fields)].join('\t')
  })
}

export function nginxJson({ at, address, method, url, status, headers }) {
  const variables = Object.entries(headers).map(([name, value]) => [
    `http_${name.replaceAll('-', '_')}`,
    value,
  ])
  return JSON.stringify({
    time_local: stamp(at),
    remote_addr: address,
    remote_user: '',
    request: `${method} ${url} HTTP/1.1`,
    status: String(status),
    ...Object.fromEntries(variables),
  })
}

/** The same requests on every call: a few heavy clients among many, some under several spellings. */
export function crowd(count, seconds) {
  let state = 1
  const random = () => {
    state = (state * 48271) % 2147483647
    return state / 2147483647
  }
  const spellings = [
    (n) => `10.0.${n >> 8}.${n & 255}`,
    (n) => `::ffff:10.0.${n >> 8}.${n & 255}`,
    (n) => `2001:db8:${n.toString(16)}:${Math.floor(random() * 99)}::1`,
  ]
  return times(count, (i) => {
    const client = Math.floor(random() ** 3 * 400)
    const spelling = i % 7 < 5 ? 0 : (i % 7) - 4
    return hit(Math.floor(random() * seconds), spellings[spelling](client), {
      client: `${spelling === 2 ? 6 : 4}/${client}`,
      url: `/items/${i % 5}`,
    })
  })
}
