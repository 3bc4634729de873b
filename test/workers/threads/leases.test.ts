import { afterEach, describe, expect, test, vi } from 'vitest'
import { createLimiter } from 'weirkit'
import { threadStore } from 'weirkit/workers'
import { sharedStore } from './shared-store.ts'

afterEach(() => vi.useRealTimers())

const free = async (limiter, key = 'k') => (await limiter.peek(key, 0)).remaining

describe('on a fake clock', () => {
  // A closed limiter renews nothing, like one whose thread has died.
  function setup() {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'hrtime'] })
    const { handle } = threadStore({ maxKeys: 100 })
    const join = () =>
      createLimiter({
        name: 'slots',
        store: threadStore({ handle }),
        algorithm: 'concurrency',
        limit: 3,
        lease: '30s',
      })
    return { holder: join(), other: join() }
  }

  test('a live holder keeps its slots through many leases', async () => {
    const { holder, other } = setup()
    const decision = holder.consumeSync('k')
    for (let i = 0; i < 20; i++) {
      vi.advanceTimersByTime(29_000)
      expect(await free(other)).toBe(2)
    }
    await decision.release()
    expect(await free(other)).toBe(3)
  })

  test("a dead holder's slots come free after the lease, and nobody else's", async () => {
    const { holder, other } = setup()
    const long = 'x'.repeat(100)
    for (const key of ['k', 'k', long]) holder.consumeSync(key)
    other.consumeSync('k')
    await holder.close()
    vi.advanceTimersByTime(29_999)
    expect([await free(other), await free(other, long)]).toEqual([0, 2])
    vi.advanceTimersByTime(1000)
    expect([await free(other), await free(other, long)]).toEqual([2, 3])
  })

  test('a holder that was taken for dead frees nothing twice', async () => {
    const { holder, other } = setup()
    const lapsed = holder.consumeSync('k')
    other.consumeSync('k')
    await holder.close()
    vi.advanceTimersByTime(31_000)
    expect(await free(other)).toBe(2)
    const fresh = holder.consumeSync('k')
    await lapsed.release()
    expect(await free(other)).toBe(1)
    await fresh.release()
    expect(await free(other)).toBe(2)
  })

  test('slots from before a reset free nobody when their holder dies', async () => {
    const { holder, other } = setup()
    holder.consumeSync('k')
    await other.reset('k')
    other.consumeSync('k')
    await holder.close()
    vi.advanceTimersByTime(31_000)
    expect(await free(other)).toBe(2)
  })

  test('a holder that never gets to its timers renews as it decides', async () => {
    const { holder, other } = setup()
    holder.consumeSync('k')
    vi.clearAllTimers()
    for (let i = 0; i < 5; i++) {
      vi.advanceTimersByTime(20_000)
      holder.consumeSync('another', 0)
      expect(await free(other)).toBe(2)
    }
  })

  test('the timer stops once nothing is held', async () => {
    const { holder } = setup()
    const decision = holder.consumeSync('k')
    expect(vi.getTimerCount()).toBe(1)
    await decision.release()
    vi.advanceTimersByTime(1000)
    expect(vi.getTimerCount()).toBe(0)
  })
})

test("a terminated thread's slots come free", async () => {
  const { open, start } = sharedStore()
  const options = { algorithm: 'concurrency', limit: 3, lease: '300ms' }
  const limiter = open({ ...options, lease: '1h' })
  limiter.consumeSync('k0')
  const { worker, message } = start('hold', { options, calls: 3 })
  expect(await message).toBe(2)
  await worker.terminate()
  await expect.poll(() => free(limiter, 'k0'), { timeout: 20_000 }).toBe(2)
})
