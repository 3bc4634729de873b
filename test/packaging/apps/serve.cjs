// Run inside an installed project: prints the statuses that each framework gives three requests.
const { once } = require('node:events')

const [format, prefix] = process.argv.slice(2)
const load = async (name) => (format === 'import' ? import(name) : require(name))
const options = { algorithm: 'token-bucket', limit: 2, window: '1h' }

const servers = {
  express: (express, rateLimit) =>
    express()
      .use(rateLimit(options), (_request, response) => response.end())
      .listen(0, '127.0.0.1'),
  koa(Koa, rateLimit) {
    const app = new Koa().use(rateLimit(options))
    return app.use((ctx) => Object.assign(ctx, { body: 'ok' })).listen(0, '127.0.0.1')
  },
  async fastify(fastify, rateLimit) {
    const app = fastify()
      .register(rateLimit, options)
      .get('/', async () => 'ok')
    return (await app.ready()).server.listen(0, '127.0.0.1')
  },
}

async function main() {
  const statuses = {}
  for (const [name, listen] of Object.entries(servers)) {
    const adapter = await load(prefix + name)
    if (adapter.default !== adapter.rateLimit) throw new Error(`${name} has no default export`)
    const server = await listen(require(name), adapter.rateLimit)
    if (!server.listening) await once(server, 'listening')
    statuses[name] = []
    for (let i = 0; i < 3; i++)
      statuses[name].push((await fetch(`http://127.0.0.1:${server.address().port}`)).status)
    server.close().closeAllConnections()
  }
  console.log(JSON.stringify(statuses))
}

main()
