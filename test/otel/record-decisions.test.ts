import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics'
import express from 'express'
import supertest from 'supertest'
import { expect, onTestFinished, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { rateLimit } from 'weirkit/express'
import { recordDecisions } from 'weirkit/otel'
import { FakeTransport } from '../outage/fake-transport.ts'
import { START } from '../stores/rig.ts'

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

function rig() {
  const reader = new Reader()
  const meter = new MeterProvider({ readers: [reader] }).getMeter('test')
  const metrics = async () =>
    (await reader.collect()).resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics)
  return {
    meter,
    metrics,
    series: async () =>
      (await metrics()).flatMap(({ dataPoints }) =>
        dataPoints.map(({ attributes, value }) => [attributes, value]),
      ),
    limiter(options) {
      const onDecision = recordDecisions(meter)
      const limiter = createLimiter({ clock: () => START, onWarning() {}, onDecision, ...options })
      onTestFinished(() => limiter.close())
      return limiter
    },
  }
}

const labels = (rule, allowed, others) => ({ rule, allowed, shadow: false, degraded: false, ...others })

test('one counter is fed once for each rule that applied, with what that rule said', async () => {
  const { limiter, metrics, series } = rig()
  const rules = [
    { name: 'tight', limit: 2 },
    { name: 'loose', limit: 100 },
    { name: 'trial', limit: 1, shadow: true },
    { name: 'unused', limit: Infinity },
  ]
  const { consume, peek } = limiter({ rules })
  for (let i = 0; i < 3; i++) await consume('k')
  await peek('k')

  expect(await metrics()).toMatchObject([{ descriptor: { name: 'weirkit.decisions' }, isMonotonic: true }])
  expect(await series()).toEqual([
    [labels('tight', true), 2],
    [labels('loose', true), 3],
    [labels('trial', true, { shadow: true }), 1],
    [labels('trial', false, { shadow: true }), 2],
    [labels('tight', false), 1],
  ])
})

test.each([
  ['local', true],
  ['allow', true],
  ['deny', false],
])('a decision made under whenDown: %s is counted as degraded', async (whenDown, allowed) => {
  const { limiter, series } = rig()
  const transport = new FakeTransport()
  const { consume } = limiter({ store: transport.store(), whenDown })
  await consume('k')
  transport.mode = 'broken'
  await consume('k')
  expect(await series()).toEqual([
    [labels('default', true), 1],
    [labels('default', allowed, { degraded: true }), 1],
  ])
})

test('a request that limiter.cost reprices is counted twice, as the docs say', async () => {
  const { meter, series } = rig()
  const limiter = rateLimit({ key: 'ip', onDecision: recordDecisions(meter) })
  const app = express().use(limiter)
  app.get('/report', limiter.cost(20), (_request, response) => response.end())
  await supertest(app).get('/report').expect(200)
  expect(await series()).toEqual([[labels('default', true), 2]])
})

test('1,000 keys, over two limiters on one meter, make one series', async () => {
  const { limiter, series } = rig()
  const limiters = [limiter(), limiter()]
  for (let i = 0; i < 1000; i++) limiters[i % 2].consumeSync(`user-${i}`)
  expect(await series()).toEqual([[labels('default', true), 1000]])
})

test.each([undefined, null, 'api', new MeterProvider()])('what is not a meter throws: %#', (meter) => {
  expect(() => recordDecisions(meter)).toThrow(
    expect.objectContaining({ code: 'WEIRKIT_INVALID_OPTION', message: expect.stringContaining('getMeter') }),
  )
})
