// The limits and handlers that every runtime serves, each under a path of its name.
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
const ok = () => new Response('ok')
const measure = async (request) => new Response(String((await request.arrayBuffer()).byteLength))
const hourly = { algorithm: 'sliding-log', window: '1h', key: 'ip' }

/** A body that never ends. It keeps writing, as some runtimes notice a dead connection only then. */
function ticking() {
  const tick = new TextEncoder().encode('tick\n')
  const pull = (controller) => sleep(20).then(() => controller.enqueue(tick))
  return new Response(new ReadableStream({ pull }))
}

export const scenarios = {
  direct: { options: { ...hourly, limit: 2 }, handler: ok },
  proxied: { options: { ...hourly, limit: 2, trustProxy: 1 }, handler: ok },
  redirect: { options: hourly, handler: (request) => Response.redirect(new URL('/elsewhere', request.url)) },
  login: {
    options: { ...hourly, limit: 2, count: 'failures' },
    handler(request) {
      const status = Number(request.headers.get('status'))
      return new Response('abc', { status, headers: { 'content-length': '3' } })
    },
  },
  upload: { options: { ...hourly, cost: { bytes: 1000 } }, handler: measure },
  small: { options: { ...hourly, limit: 20, cost: { bytes: 1000 } }, handler: measure },
  held: {
    options: { algorithm: 'token-bucket', limit: 5, window: '1s', burst: 5, key: 'ip', maxWait: '1h' },
    handler: ok,
  },
  slot: {
    options: { algorithm: 'concurrency', limit: 1, key: 'ip' },
    async handler(request) {
      const kind = request.headers.get('kind')
      if (kind === 'slow') await sleep(1500)
      return kind === null ? ok() : ticking()
    },
  },
}
