import { expect, onTestFinished, test } from 'vitest'
import { createLimiter } from 'weirkit'
import { clusterStore, serveClusterStore } from 'weirkit/workers'
import { passed } from '../../stores/rig.ts'
import { fork } from './fork.ts'

const bucket = { algorithm: 'token-bucket', limit: 12, window: '366d' }
const failure = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) })

test('bad options are refused', () => {
  expect(() => clusterStore({ timeout: 'soon' })).toThrow(failure('WEIRKIT_INVALID_OPTION', '`timeout`'))
  expect(() => clusterStore({ replicas: 0 })).toThrow(failure('WEIRKIT_INVALID_OPTION', '`replicas`'))
  expect(() => clusterStore({ maxKeys: 5 })).toThrow(failure('WEIRKIT_UNKNOWN_OPTION', '`maxKeys`'))
  expect(() => serveClusterStore({ maxKeys: 0 })).toThrow(failure('WEIRKIT_INVALID_OPTION', '`maxKeys`'))
  expect(() => serveClusterStore({ timeout: 5 })).toThrow(failure('WEIRKIT_UNKNOWN_OPTION', '`timeout`'))
})

test('outside a cluster worker every call rejects, and says why', async () => {
  const limiter = createLimiter({ ...bucket, store: clusterStore({ timeout: '1m' }), whenDown: 'allow' })
  onTestFinished(() => limiter.close())
  for (let i = 0; i < 5; i++) {
    await expect(limiter.consume('k')).rejects.toEqual(
      failure('WEIRKIT_PRIMARY_UNREACHABLE', 'This process is not a cluster worker'),
    )
  }
})

test('a primary that does not serve is an outage, which names the cause and ends when it does', async () => {
  const member = await fork()
  onTestFinished(() => member.kill())
  await member.order('build', { ...bucket, timeout: '200ms', replicas: 4 })
  const made = await member.order('consume', Array(10).fill('k'))
  expect(passed(made)).toBe(3)
  expect(made.every((decision) => decision.degraded)).toBe(true)
  for (let i = 0; i < 2; i++) await member.order('consume', ['k'])
  const [first, warning, ...others] = await member.order('warnings')
  expect(first).toEqual(failure('WEIRKIT_STORE_DEGRADED', 'serveClusterStore()'))
  expect(warning).toEqual({
    code: 'WEIRKIT_STORE_DOWN',
    message: expect.stringMatching(/serveClusterStore\(\).*PM2.*redisStore\(\)/),
  })
  expect(others).toEqual([])

  serveClusterStore()
  await expect
    .poll(() => member.order('peek', 'k'), { timeout: 20_000 })
    .toMatchObject({ degraded: false, remaining: 12 })
  expect((await member.order('warnings'))[2].code).toBe('WEIRKIT_STORE_RECOVERED')
})
