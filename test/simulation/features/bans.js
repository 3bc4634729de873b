// An operator bans a client, and may then unban or reset it.
import assert from 'node:assert/strict'
import { CLIENTS } from '../world/app.js'
import { BUSY_MS, countOf } from '../world/world.js'

export const chance = 0.3
export const reaches = ['a ban holds', 'a ban has been lifted', 'a control rejects']

/** How long another process may repeat a refusal from memory. */
const REFUSAL_MS = 100

export function plan(world, { between, oneOf, pick }) {
  const rule = oneOf(world.limits)
  const client = oneOf(CLIENTS)
  const key = rule.key({ key: client })
  const durationMs = pick(500, 10_000)
  const lifter = pick('unban', 'reset')
  if (lifter === 'reset') world.resets.add(countOf(rule, key))
  let ban
  let lift

  world.on('start', () => {
    const bannedAt = between(0, BUSY_MS / 2)
    function control(time, verb, ...rest) {
      const process = oneOf(world.processes)
      // The client calls just before and just after, when a refusal could be repeated from memory.
      const call = () => world.plainCall(process, client)
      world.whileOpen(time - 60, process, call)
      return world.control(time, process, `${verb} ${key}`, async (limiter) => {
        await limiter[verb](key, ...rest)
        world.whileOpen(world.now + 1, process, call)
      })
    }
    ban = control(bannedAt, 'ban', durationMs, rule.name)
    lift = control(bannedAt + between(0, BUSY_MS), lifter, rule.name)
  })

  world.on('answered', (call) => {
    const { id, decision, madeAt, answeredAt, process } = call
    if (!call.answerOf(rule) || decision.degraded || rule.key(call) !== key || rule.shadow) return
    if (world.store.steppedMs > 0 || call.waits) return
    if (madeAt > ban.confirmedAt && answeredAt < Math.min(ban.beganAt + durationMs - 1, lift.beganAt)) {
      world.reach('a ban holds')
      assert.ok(!decision.allowed, `${id} was admitted during a ban`)
    }
    const liftedAt = lift.confirmedAt + (lift.process === process ? 0 : REFUSAL_MS)
    if (madeAt > liftedAt && lift.beganAt > ban.confirmedAt && rule.ban === undefined) {
      world.reach('a ban has been lifted')
      assert.ok(
        decision.rule !== rule.name || decision.reason !== 'banned',
        `${id} met a ban that had been lifted`,
      )
    }
  })
}
