import { fork } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished } from 'vitest'
import { FULL } from '../matrix.ts'

export const YEARLY = { algorithm: 'fixed-window', window: '366d' }

/** Starts `member.js` as a process of its own, which ends with the test. */
export async function startMember(settings) {
  const child = fork(new URL('member.js', import.meta.url), [JSON.stringify(settings)], {
    execArgv: ['--no-warnings'],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  const exited = once(child, 'exit').then(([code]) => code)
  const died = exited.then((code) => Promise.reject(new Error(`A member ended with code ${code}.`)))
  const answer = () => Promise.race([once(child, 'message').then(([message]) => message), died])
  await answer()
  return {
    child,
    run(job, input) {
      child.send({ job, input })
      return answer()
    },
    /** Resolves with its exit code, once it has ended by itself. */
    end() {
      child.send({ job: 'end' })
      return exited
    },
  }
}

const CALLS_EACH = FULL ? 5000 : 500
const USERS = 50
const ORGANISATIONS = 5

/** Each user makes as many calls as any other, in an order that differs with `seed`. */
function shuffledCalls(seed) {
  let random = seed + 1
  const next = () => {
    random = (random * 48_271) % 2_147_483_647
    return random
  }
  return Array.from({ length: CALLS_EACH }, (_, i) => ({ place: next(), user: i % USERS }))
    .sort((a, b) => a.place - b.place)
    .map(({ user }) => ({ user: `u${user}`, organisation: `o${user % ORGANISATIONS}` }))
}

/**
 * Four processes start together on a table that doesn't exist yet, and call under user and organisation
 * rules, which half of them list the other way round. An organisation's limit is a little under what its
 * users' add up to, so both rules refuse some calls.
 */
export async function expectFleetToShareExactly(settings) {
  const userLimit = (2 * CALLS_EACH) / USERS
  const organisationLimit = (userLimit * USERS) / ORGANISATIONS - 3
  const rules = [
    { name: 'user', limit: userLimit, ...YEARLY },
    { name: 'organisation', limit: organisationLimit, ...YEARLY },
  ]
  const orders = [rules, rules.toReversed(), rules, rules.toReversed()]
  const members = await Promise.all(orders.map((order) => startMember({ ...settings, rules: order })))
  const results = await Promise.all(
    members.map((member, index) => member.run('consume', { calls: shuffledCalls(index), inFlight: 32 })),
  )

  // A call that was starved, or caught in a deadlock for good, would have met the timeout.
  expect(results.map(({ degraded, warnings }) => [degraded, warnings])).toEqual(members.map(() => [0, []]))
  const admitted = results.flatMap((result) => result.admitted)
  const countsBy = (rule) => {
    const counts = {}
    for (const call of admitted) counts[call[rule]] = (counts[call[rule]] ?? 0) + 1
    return Object.values(counts)
  }
  expect(countsBy('organisation')).toEqual(Array(ORGANISATIONS).fill(organisationLimit))
  expect(Math.max(...countsBy('user'))).toBe(userLimit)

  // Calls under one rule on one key are written without a lock, until they meet each other.
  const lone = await Promise.all(
    members.map((member) =>
      member.run('consume', { calls: Array(userLimit).fill({ user: 'lone' }), inFlight: 2 }),
    ),
  )
  expect(lone.flatMap((result) => result.admitted)).toHaveLength(userLimit)
  expect(await Promise.all(members.map((member) => member.end()))).toEqual([0, 0, 0, 0])
}
