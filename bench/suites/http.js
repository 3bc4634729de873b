import autocannon from 'autocannon'
import { byRound, sideBySide, startChild } from '../harness.js'
import { PEER_OF } from '../http/apps.js'

export const title = 'Over HTTP'

const SCRIPT = new URL('../http/server.js', import.meta.url)
const FRAMEWORKS = [
  { framework: 'express', name: 'Express', burst: 2000, share: 1 / 3 },
  { framework: 'fastify', name: 'Fastify', burst: 6000, share: 1 / 2 },
  { framework: 'koa', name: 'Koa', burst: 6000, share: 1 / 2 },
]

const TRANSPORTS = {
  async inProcess({ ask }, count) {
    const before = await ask({})
    return ((await ask({ feed: count })) - before) / count
  },
  async sockets({ ask, greeting: port }, amount) {
    const before = await ask({})
    const url = `http://127.0.0.1:${port}/api/items/7`
    const result = await autocannon({ url, amount, connections: 20, sampleInt: 20 })
    if (result['2xx'] !== amount) throw new Error(`Only ${result['2xx']} of ${amount} requests passed`)
    return ((await ask({})) - before) / amount
  },
}

function cpuPerRequest(inputs, transport, requests, rounds) {
  async function start(input) {
    const server = await startChild(SCRIPT, input, { NODE_ENV: 'production' })
    return { burst: () => TRANSPORTS[transport](server, requests), stop: server.stop }
  }
  return sideBySide(inputs, start, { rounds, warmUps: 5, bursts: transport === 'sockets' ? 5 : 11 })
}

export async function run({ rounds }) {
  const figures = []
  const figure = (title, samples, targets) =>
    figures.push({ title, unit: 'µs of CPU a request', better: 'lower', samples, targets })

  for (const { framework, name, burst, share } of FRAMEWORKS) {
    const peer = PEER_OF[framework]
    const subjects = { 'bare app': 'bare', 'headers only': 'headers', weirkit: 'weirkit', [peer]: 'peer' }
    const inputs = Object.fromEntries(
      Object.entries(subjects).map(([label, subject]) => [label, { framework, subject }]),
    )
    for (const [transport, how] of [
      ['sockets', 'under autocannon'],
      ['inProcess', 'in process'],
    ]) {
      const samples = await cpuPerRequest(inputs, transport, burst, rounds)
      const added = (label) => byRound(samples, (of) => of(label) - of('headers only'))
      const text = `what weirkit adds to headers only ÷ what ${peer} adds`
      figure(`${name}, ${how}`, samples, [{ text, value: added('weirkit') / added(peer), atMost: share }])
    }
  }

  const fastify = (subject, more) => ({ framework: 'fastify', subject, ...more })
  const tables = { 'weirkit, no patterns': 0, 'weirkit, 10 patterns': 10, 'weirkit, 1,000 patterns': 1000 }
  const tableInputs = Object.entries(tables).map(([label, patterns]) => [
    label,
    fastify('weirkit', { patterns }),
  ])
  figure(
    'A route table, on Fastify in process',
    await cpuPerRequest(Object.fromEntries(tableInputs), 'inProcess', 6000, rounds),
  )

  const clients = {
    'weirkit, IPv4': fastify('weirkit', { proxied: 'ipv4' }),
    'weirkit, IPv6': fastify('weirkit', { proxied: 'ipv6' }),
    '@fastify/rate-limit, IPv4': fastify('peer', { proxied: 'ipv4' }),
    '@fastify/rate-limit, IPv6': fastify('peer', { proxied: 'ipv6' }),
  }
  figure(
    '10,000 clients behind a proxy, on Fastify in process',
    await cpuPerRequest(clients, 'inProcess', 6000, rounds),
  )
  return figures
}
