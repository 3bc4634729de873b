import { byRound, eachAlone } from '../harness.js'
import { PEER_OF } from '../http/apps.js'

export const title = 'Over HTTP'
export const method =
  "The server's CPU time for a whole request to a tiny app, with the three `X-RateLimit-*` headers on. What a limiter adds is its distance from the app that sets only those headers. In process, requests go through Node's HTTP parser but not the kernel, which resolves smaller differences; over sockets they come from autocannon. A round is the quickest tenth of an unbroken run. express-rate-limit has `validate: false`."

const SCRIPT = new URL('../http/server.js', import.meta.url)
const HEADERS_ONLY = 'headers only'
const WITH_ROUTES = 'weirkit with 10 route patterns'

/** A tenth of a run is `requests` requests, which take about 100 ms. */
const FRAMEWORKS = [
  { name: 'Fastify', framework: 'fastify', requests: 16_000 },
  { name: 'Express', framework: 'express', requests: 1600 },
  { name: 'Koa', framework: 'koa', requests: 8000 },
]
const [FASTIFY] = FRAMEWORKS

function everyone({ framework, requests }, more = {}) {
  const input = (subject) => ({ framework, requests, subject, ...more })
  return { weirkit: input('weirkit'), [PEER_OF[framework]]: input('peer'), [HEADERS_ONLY]: input('headers') }
}

/** Both limiters add to the same app, so whichever makes the whole request cheaper adds less. */
function comparisons(cpu, peer, atMost) {
  return [
    ...['weirkit', peer].map((name) => ({
      text: `µs that ${name} adds`,
      ...byRound(cpu, (of) => of(name) - of(HEADERS_ONLY)),
    })),
    {
      text: `the quickest round with weirkit ÷ that with ${peer}`,
      value: Math.min(...cpu.weirkit) / Math.min(...cpu[peer]),
    },
    {
      text: `a request with weirkit ÷ one with ${peer}`,
      ...byRound(cpu, (of) => of('weirkit') / of(peer)),
      atMost,
    },
  ]
}

const figure = (title, samples, targets) => ({ title, unit: 'µs of CPU', better: 'lower', samples, targets })

async function fastifyInProcess(rounds) {
  const inputs = everyone(FASTIFY)
  // The differences here are small beside the machine's drift, so it gets more rounds than the rest.
  const { cpu } = await eachAlone(
    SCRIPT,
    { [WITH_ROUTES]: { ...inputs.weirkit, patterns: 10 }, ...inputs },
    Math.floor(rounds * 1.5),
  )
  const { [WITH_ROUTES]: withRoutes, ...others } = cpu
  const routesTarget = {
    text: 'percent that 10 patterns add to the request',
    ...byRound(cpu, (of) => (of(WITH_ROUTES) / of('weirkit') - 1) * 100),
    atMost: 15,
  }
  return [
    figure('Fastify in process', others, comparisons(cpu, PEER_OF.fastify, 1)),
    figure(
      'Fastify in process, with a route table',
      { [WITH_ROUTES]: withRoutes, 'weirkit without': cpu.weirkit },
      [
        {
          text: 'percent added, between the quickest rounds',
          value: (Math.min(...withRoutes) / Math.min(...cpu.weirkit) - 1) * 100,
        },
        routesTarget,
      ],
    ),
  ]
}

const OTHER_PARTS = [
  ...FRAMEWORKS.slice(1).map((app) => ({ title: `${app.name} in process`, app })),
  ...FRAMEWORKS.map((app) => ({
    title: `${app.name} over sockets`,
    app,
    more: { overSockets: true, requests: app.requests / 4 },
  })),
  ...['IPv4', 'IPv6'].map((family) => ({
    title: `Fastify behind a proxy, 10,000 ${family} clients`,
    app: FASTIFY,
    more: { proxied: family.toLowerCase(), requests: 8000 },
  })),
]

export async function run({ rounds, wants }) {
  const figures = []
  if (wants('Fastify in process, and with a route table', { hasTargets: true }))
    figures.push(...(await fastifyInProcess(rounds)))
  if (wants('Fastify in process, with address ranges', { hasTargets: true })) {
    const [few, many] = ['weirkit with 10 ranges', 'weirkit with 10,000 ranges']
    const { weirkit } = everyone(FASTIFY)
    const inputs = { [few]: { ...weirkit, ranges: 10 }, [many]: { ...weirkit, ranges: 10_000 } }
    const { cpu } = await eachAlone(SCRIPT, inputs, rounds)
    const target = { text: '10,000 ranges ÷ 10', ...byRound(cpu, (of) => of(many) / of(few)), atMost: 1.05 }
    figures.push(figure('Fastify in process, with address ranges', cpu, [target]))
  }
  for (const { title, app, more } of OTHER_PARTS) {
    if (!wants(title)) continue
    const { cpu } = await eachAlone(SCRIPT, everyone(app, more), Math.min(rounds, 3))
    figures.push(figure(title, cpu, comparisons(cpu, PEER_OF[app.framework])))
  }
  return figures
}
