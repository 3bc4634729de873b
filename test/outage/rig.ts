import { afterEach, beforeEach, onTestFinished, vi } from 'vitest'
import { createLimiter } from 'weirkit'
import { START } from '../stores/rig.ts'
import { Puppet } from './puppet.ts'

export function useFakeTime() {
  beforeEach(() => void vi.useFakeTimers({ now: START }))
  afterEach(() => void vi.useRealTimers())
}

export const wait = (ms) => vi.advanceTimersByTimeAsync(ms)

export function rig(options = {}, settings = {}) {
  const puppet = new Puppet()
  const store = puppet.store(settings)
  const warnings = []
  const limiter = createLimiter({ store, onWarning: (warning) => warnings.push(warning.code), ...options })
  onTestFinished(() => limiter.close())

  async function calls(count, key = 'k', cost = undefined) {
    const decisions = []
    for (let i = 0; i < count; i++) decisions.push(await limiter.consume(key, cost))
    return decisions
  }

  /** Fails calls until the breaker opens. */
  async function breakDown() {
    puppet.mode = 'broken'
    await calls(3, 'canary', 0)
    puppet.requests = []
  }

  return { puppet, store, limiter, warnings, calls, breakDown }
}
