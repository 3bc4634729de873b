// Serves the bundle of worker.js, with no compatibility flags, so with nothing of Node's.
import { Miniflare } from 'miniflare'

const miniflare = new Miniflare({
  modules: true,
  scriptPath: 'worker.bundle.js',
  compatibilityDate: '2025-04-01',
  cf: false,
  host: '127.0.0.1',
  port: 0,
})
console.log((await miniflare.ready).href)
