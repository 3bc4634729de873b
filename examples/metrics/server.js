// Serves rate limit decisions to Prometheus.
//
//   node examples/metrics/server.js
//   curl localhost:3000/ localhost:3000/metrics
import { createServer } from 'node:http'
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus'
import { MeterProvider } from '@opentelemetry/sdk-metrics'
import express from 'express'
import { rateLimit } from 'weirkit/express'
import { recordDecisions } from 'weirkit/otel'

/** @param {{ clock?: () => number }} [options] */
export function buildServer({ clock } = {}) {
  const exporter = new PrometheusExporter({ preventServerStart: true })
  const meter = new MeterProvider({ readers: [exporter] }).getMeter('api')

  const app = express()
  app.use(
    rateLimit({
      key: 'ip',
      rules: [
        { name: 'current', limit: 10 },
        { name: 'proposed', limit: 5, shadow: true },
      ],
      routes: { 'GET /metrics': false },
      onDecision: recordDecisions(meter),
      clock,
    }),
  )
  app.get('/', (_request, response) => response.json({ hello: 'world' }))
  app.get('/metrics', (request, response) => exporter.getMetricsRequestHandler(request, response))
  return createServer(app)
}

if (process.argv[1] === import.meta.filename) {
  const server = buildServer()
  server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
    console.log(`Listening on http://127.0.0.1:${port}`)
  })
}
