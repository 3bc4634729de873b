import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus'
import { MeterProvider } from '@opentelemetry/sdk-metrics'
import { expect, onTestFinished, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { recordDecisions } from 'weirkit/otel'
import { condaBin } from '../../scripts/conda.js'
import { FakeTransport } from '../outage/fake-transport.ts'

const docs = readFileSync(new URL('../../docs/guides/metrics.md', import.meta.url), 'utf8')
const OUTAGE = /an outage of the store \| `(.+)`/.exec(docs)[1]
const DEGRADED = 'weirkit_decisions_total{degraded="true"}'

const bin = condaBin('prometheus')
const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 100 })

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `127.0.0.1:${server.address().port}`
}

/** Starts a Prometheus that scrapes `target`. Resolves to a function that gives a query's values at a time. */
async function startPrometheus(target) {
  const folder = mkdtempSync(join(tmpdir(), 'weirkit-prometheus-'))
  const job = { job_name: 'app', scrape_interval: '1s', static_configs: [{ targets: [target] }] }
  writeFileSync(join(folder, 'prometheus.yml'), JSON.stringify({ scrape_configs: [job] }))
  // Prometheus doesn't say which port it got for port 0, so a free one is found first.
  const placeholder = createServer()
  const address = await listen(placeholder)
  await once(placeholder.close(), 'close')
  const child = spawn(join(bin, 'prometheus'), [`--web.listen-address=${address}`], {
    cwd: folder,
    stdio: 'ignore',
  })
  const closed = once(child, 'close')
  onTestFinished(async () => {
    child.kill()
    await closed
    rmSync(folder, { recursive: true, force: true })
  })
  return async (query, at = Date.now()) => {
    const response = await fetch(
      `http://${address}/api/v1/query?${new URLSearchParams({ query, time: at / 1000 })}`,
    )
    return (await response.json()).data.result.map(({ value }) => Number(value[1]))
  }
}

test.skipIf(bin === undefined && process.env.CI !== 'true')(
  "the docs' outage query fires for a first outage between two scrapes, ends, and fires for the next",
  { timeout: 120_000 },
  async () => {
    const exporter = new PrometheusExporter({ preventServerStart: true })
    const meter = new MeterProvider({ readers: [exporter] }).getMeter('test')
    const server = createServer((request, response) => exporter.getMetricsRequestHandler(request, response))
    const transport = new FakeTransport()
    const limiter = createLimiter({
      store: transport.store(),
      onDecision: recordDecisions(meter),
      onWarning() {},
    })
    onTestFinished(() => Promise.all([limiter.close(), server.close()]))
    const ask = await startPrometheus(await listen(server))

    await limiter.consume('k')
    await eventually(() => ask('weirkit_decisions_total')).toEqual([1])
    expect(await ask(OUTAGE)).toEqual([])

    transport.mode = 'broken'
    await limiter.consume('k')
    await eventually(() => ask(DEGRADED)).toEqual([1])
    expect(await ask(OUTAGE)).toEqual([1])

    // A query about a minute from now sees the samples from now on, and finds that the series was there before them.
    const later = Date.now() + 60_000
    await eventually(() => ask(`count_over_time(${DEGRADED}[1m]) > 1`, later)).toHaveLength(1)
    expect(await ask(OUTAGE, later)).toEqual([])
    await limiter.consume('k')
    await eventually(() => ask(OUTAGE, later)).toHaveLength(1)
  },
)
