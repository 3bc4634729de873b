import { fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { FULL, inFull } from '../matrix.ts'
import { CLIENTS } from './clients.js'
import { startCluster, startSingle } from './groups.ts'
import { clientOf, LONG, limiterOn, shared } from './rig.ts'
import { describeWith, until } from './servers.ts'

const SKEWS_MS = [0, 60_000, -60_000, 400 * 86_400_000]

async function startMember({ kind, port }, input) {
  const child = fork(
    new URL('member.js', import.meta.url),
    [JSON.stringify({ group: { kind, port }, ...input })],
    {
      execArgv: [],
    },
  )
  onTestFinished(() => void child.kill('SIGKILL'))
  const exit = once(child, 'exit')
  const died = exit.then(() => Promise.reject(new Error('The process ended early.')))
  const message = async () => (await Promise.race([once(child, 'message'), died]))[0]
  await message()
  return {
    child,
    exit,
    go() {
      child.send('go')
      return message()
    },
  }
}

async function runFleet(group, job, options) {
  const members = await Promise.all(
    SKEWS_MS.map((skewMs, i) =>
      startMember(group, { job, options, skewMs, clientName: CLIENTS[i % CLIENTS.length] }),
    ),
  )
  return (await Promise.all(members.map((member) => member.go()))).flat()
}

describeWith('Redis', 'processes on one server', (binary) => {
  const group = shared(startSingle, binary)

  test.each([
    { algorithm: 'sliding-window', window: LONG },
    ...inFull(
      { algorithm: 'sliding-log', window: '1h' },
      { algorithm: 'token-bucket', window: LONG },
      { algorithm: 'calendar', period: 'month' },
    ),
  ])('$algorithm: four with skewed clocks send 5,000 each, and exactly 1,000 pass', async (rule) => {
    expect(await runFleet(group, 'oneKey', { ...rule, name: rule.algorithm, limit: 1000 })).toHaveLength(1000)
  })

  test('a live process keeps its slots past the lease, and a killed one loses them', async () => {
    const options = { name: 'lease', algorithm: 'concurrency', limit: 1, lease: '2s' }
    const observer = limiterOn(await clientOf('ioredis', group), options)
    const holder = await startMember(group, { job: 'hold', options, clientName: 'node-redis' })
    expect(await holder.go()).toBe(true)
    await sleep(4500)
    holder.child.kill('SIGKILL')
    expect((await observer.peek('k')).reason).toBe('limit')
    await until(async () => (await observer.consume('k')).allowed, 15_000)
  })

  test.each(FULL ? CLIENTS : ['node-redis'])(
    '%s: a process that holds a slot and closes its client exits',
    async (clientName) => {
      const options = { name: clientName, algorithm: 'concurrency' }
      const { child, exit, go } = await startMember(group, { job: 'hold', options, clientName })
      await go()
      child.send('end')
      // The store's timeout is a minute: a timer left running would outlast this.
      expect(await Promise.race([exit, sleep(30_000, 'still running', { ref: false })])).toEqual([0, null])
    },
  )
})

describeWith('Redis', 'processes on a Cluster', (binary) => {
  const group = shared(startCluster, binary)

  test.runIf(FULL)('four with skewed clocks send 5,000 each, and exactly 1,000 pass', async () => {
    expect(await runFleet(group, 'oneKey', { window: LONG, limit: 1000 })).toHaveLength(1000)
  })

  test('neither a user nor an organisation is exceeded, or charged for a refusal', async () => {
    const rules = [
      { name: 'user', limit: 30, window: LONG },
      { name: 'org', limit: 1000, window: LONG },
    ]
    const passed = await runFleet(group, 'tenants', { rules })
    const client = await clientOf('ioredis', group)
    for (const rule of rules) {
      const counts = new Map()
      for (const who of passed) counts.set(who[rule.name], (counts.get(who[rule.name]) ?? 0) + 1)
      const most = Math.max(...counts.values())
      expect(most).toBeLessThanOrEqual(rule.limit)
      expect(most, 'both rules were put to the test').toBeGreaterThan(rule.limit * 0.9)
      const observer = limiterOn(client, { name: 'default', rules: [rule] })
      for (const [key, count] of counts) {
        await expect
          .poll(async () => (await observer.peek(key)).remaining, { timeout: 10_000 })
          .toBe(rule.limit - count)
      }
    }
  })
})
