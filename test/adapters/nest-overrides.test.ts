// What docs/guides/testing.md says about replacing the limiter in a testing module.
import { Controller, Get, Inject, Req, UseGuards } from '@nestjs/common'
import { APP_GUARD } from '@nestjs/core'
import { ExpressAdapter } from '@nestjs/platform-express'
import { Test } from '@nestjs/testing'
import { expect, test } from 'vitest'
import { RateLimiter, RateLimitGuard } from 'weirkit/nest'
import { decorate, limits, listen, moduleOf, parameters } from './drivers/nest.ts'

const OPEN_GUARD = { canActivate: () => true }

/** A testing module that refuses every request, with its guard bound as `binding` says. */
function refusingModule({ global = false, providers = [], decorators = [] }) {
  class Route {
    get(request) {
      return { decided: request.rateLimit !== undefined }
    }
  }
  decorate(Route, [Controller(), ...decorators], { get: [Get(), parameters(Req())] })
  const root = moduleOf({ imports: [limits({ limit: 0, global })], controllers: [Route], providers })
  return Test.createTestingModule({ imports: [root] })
}

async function get(builder) {
  const client = await listen((await builder.compile()).createNestApplication(new ExpressAdapter()))
  const { status, body } = await client.get('/')
  return status === 200 ? body : status
}

test.each([
  ['the module', 'overrideProvider', { global: true }],
  ['useExisting', 'overrideProvider', { providers: [{ provide: APP_GUARD, useExisting: RateLimitGuard }] }],
  ['@UseGuards', 'overrideGuard', { decorators: [UseGuards(RateLimitGuard)] }],
])('a guard bound by %s is replaced by %s', async (_title, override, binding) => {
  expect(await get(refusingModule(binding))).toBe(429)
  const replaced = refusingModule(binding)[override](RateLimitGuard).useValue(OPEN_GUARD)
  expect(await get(replaced)).toEqual({ decided: false })
})

test.each(['overrideProvider', 'overrideGuard'])(
  '%s does not reach a guard bound by useClass',
  async (override) => {
    const builder = refusingModule({ providers: [{ provide: APP_GUARD, useClass: RateLimitGuard }] })
    expect(await get(builder[override](RateLimitGuard).useValue(OPEN_GUARD))).toBe(429)
  },
)

test('a service can be given a fake RateLimiter', async () => {
  class Blocklist {
    constructor(limiter) {
      this.limiter = limiter
    }
  }
  Inject(RateLimiter)(Blocklist, undefined, 0)
  const fake = { ban: async () => {} }
  const built = await refusingModule({ providers: [Blocklist] })
    .overrideProvider(RateLimiter)
    .useValue(fake)
    .compile()
  expect(built.get(Blocklist).limiter).toBe(fake)
})
