import { SetUpError } from '@weirkit/remote'
import { expect, test } from 'vitest'
import { rig, useFakeTime, wait } from './rig.ts'

useFakeTime()

/** Its transport takes any failure for a wrong set-up. */
function suspicious(options) {
  const made = rig(options)
  made.transport.setUpErrorFor = (cause) =>
    new SetUpError('WEIRKIT_PRIMARY_UNREACHABLE', 'Nobody serves.', cause)
  return made
}

test('a timeout may show a wrong set-up, and a call that then rejects has cost nothing', async () => {
  const { limiter, transport } = suspicious({ algorithm: 'concurrency', limit: 1 })
  transport.mode = 'frozen'
  const outcome = limiter.consume('k').catch((error) => error.code)
  await wait(300)
  expect(await outcome).toBe('WEIRKIT_PRIMARY_UNREACHABLE')
  transport.thaw()
  await wait(1)
  expect([transport.requests, transport.left('k', 1)]).toEqual([['decide', 'adjust'], 1])
})

test('once the store has worked, the same timeout is an outage', async () => {
  const { limiter, transport } = suspicious()
  await limiter.consume('k')
  transport.mode = 'frozen'
  const decision = limiter.consume('k')
  await wait(300)
  expect(await decision).toMatchObject({ allowed: true, degraded: true })
})

test('failures between the errors of a wrong set-up do not add up to an outage', async () => {
  const { limiter, transport, warnings } = rig({ overrides: true })
  transport.send = async ({ jobs: [{ op }] }) => {
    throw op.kind === 'record'
      ? new Error('No reason.')
      : new SetUpError('WEIRKIT_STORE_FORBIDDEN', 'No password.')
  }
  for (let i = 0; i < 5; i++) {
    await expect(limiter.consume('k')).rejects.toMatchObject({ code: 'WEIRKIT_STORE_FORBIDDEN' })
    await wait(2000)
  }
  expect(warnings).toEqual(['WEIRKIT_OVERRIDES_STALE'])
})
