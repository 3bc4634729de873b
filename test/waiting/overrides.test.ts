import { expect, test } from 'vitest'
import { logged, pass, useFakeTime } from './rig.ts'

useFakeTime()

test('a raised limit reaches the calls that wait, in their order, and a block ends the rest', async () => {
  const { limiter, log, call } = logged({ algorithm: 'sliding-log', limit: 1, window: '1h', overrides: true })
  const calls = [0, 1, 2, 3].map((name) => call(name))
  await pass(100)
  await limiter.overrides.set({ id: 'k', limit: 3 })
  await pass(2000)
  expect(log.map(([name]) => name)).toEqual([0, 1, 2])
  await limiter.overrides.set({ id: 'k', block: true })
  await pass(2000)
  expect(await calls[3]).toMatchObject({ code: 'WEIRKIT_WAIT_EXCEEDED', decision: { blocked: true } })
})
