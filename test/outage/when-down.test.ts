import { createLimiter } from '@weirkit/core'
import { expect, onTestFinished, test } from 'vitest'
import { rateLimit } from 'weirkit/fetch'
import { passed } from '../stores/rig.ts'
import { FakeTransport } from './fake-transport.ts'
import { rig, useFakeTime } from './rig.ts'

useFakeTime()

test('a quota refuses while the rate rule beside it goes on, and its refusals cost nothing', async () => {
  const quota = { name: 'quota', whenDown: 'deny', key: (id) => id === 'paid' && id }
  const { calls, breakDown } = rig({ rules: [{ name: 'rate', limit: 3, key: () => 'all' }, quota] })
  await breakDown()
  expect((await calls(5, 'paid'))[4]).toMatchObject({ reason: 'unavailable', rule: 'quota' })
  expect(passed(await calls(5, 'free'))).toBe(3)
})

test("a rule's own 'local' and 'allow' outrank the limiter's 'deny'", async () => {
  const rules = [
    { name: 'counted', limit: 5, whenDown: 'local' },
    { name: 'waived', limit: 2, whenDown: 'allow' },
  ]
  const { calls, breakDown } = rig({ rules, whenDown: 'deny' })
  await calls(2)
  await breakDown()
  expect(passed(await calls(9))).toBe(3)
})

test("a shadow rule's 'deny' refuses nothing, and the others still count", async () => {
  const trial = { name: 'trial', shadow: true, whenDown: 'deny' }
  const { calls, breakDown } = rig({ rules: [{ name: 'rate', limit: 3 }, trial] })
  await breakDown()
  expect(passed(await calls(5))).toBe(3)
})

test('a wrong value is named where it stands', () => {
  expect(() => createLimiter({ rules: [{ whenDown: 'open' }] })).toThrow('`rules[0].whenDown`')
})

test("a route's rules take its `whenDown`, and the warning doesn't claim one for all", async () => {
  const transport = Object.assign(new FakeTransport(), { mode: 'broken' })
  const messages = []
  const limiter = rateLimit({
    store: transport.store(),
    address: () => '192.0.2.1',
    onWarning: ({ message }) => messages.push(message),
    routes: {
      '/lone': { limit: 5, whenDown: 'deny' },
      '/listed': { rules: [{ limit: 5 }], whenDown: 'deny' },
      '/plain': { limit: 5 },
    },
  })
  onTestFinished(() => limiter.close())
  const handle = limiter.wrap(() => new Response())
  const statuses = []
  for (const path of ['/lone', '/listed', '/plain'])
    statuses.push((await handle(new Request(`http://localhost${path}`))).status)
  expect(statuses).toEqual([503, 503, 200])
  expect(messages[0]).toContain("each rule's `whenDown`")
})
