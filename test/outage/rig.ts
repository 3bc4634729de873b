import { createLimiter } from '@weirkit/core'
import { afterEach, beforeEach, expect, onTestFinished, vi } from 'vitest'
import { START } from '../stores/rig.ts'
import { FakeTransport } from './fake-transport.ts'

export function useFakeTime() {
  beforeEach(() => void vi.useFakeTimers({ now: START }))
  afterEach(() => void vi.useRealTimers())
}

export const wait = (ms) => vi.advanceTimersByTimeAsync(ms)

/** One process, which is told that it is alone. `fleet.ts` has those that find out. */
export function rig(options = {}, settings = {}) {
  const transport = new FakeTransport()
  const store = transport.store({ replicas: 1, ...settings })
  const warnings = []
  const limiter = createLimiter({ store, onWarning: (warning) => warnings.push(warning.code), ...options })
  onTestFinished(() => limiter.close())

  async function calls(count, key = 'k', cost = undefined) {
    const decisions = []
    for (let i = 0; i < count; i++) decisions.push(await limiter.consume(key, cost))
    return decisions
  }

  /** Fails calls until the breaker opens. Of its warnings, only that of the outage is kept. */
  async function breakDown() {
    transport.mode = 'broken'
    await calls(3, 'canary', 0)
    transport.requests = []
    expect(warnings.splice(-2, 1)).toEqual(['WEIRKIT_STORE_DEGRADED'])
  }

  return { transport, store, limiter, warnings, calls, breakDown }
}
