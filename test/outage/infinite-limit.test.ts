import { expect, test } from 'vitest'
import { rig, useFakeTime } from './rig.ts'

useFakeTime()

test.each(['local', 'allow', 'deny'])(
  'whenDown %s: an infinite limit passes, unless a ban is known',
  async (whenDown) => {
    const { limiter, breakDown } = rig({ limit: () => Infinity, whenDown })
    await limiter.ban('banned', '1h')
    await breakDown()
    expect(await limiter.consume('k')).toMatchObject({ allowed: true, degraded: true, rules: [] })
    expect((await limiter.consume('banned')).allowed).toBe(whenDown !== 'local')
  },
)

test('a constant Infinity makes no store call', async () => {
  const { limiter, transport } = rig({ limit: Infinity })
  await limiter.consume('k')
  expect(transport.requests).toEqual([])
})
