import assert from 'node:assert/strict'

export const chance = 0.2
export const reaches = ['a lockout starts']

export function plan(world, { oneOf, pick }) {
  const rule = Object.assign(oneOf(world.limits), { ban: pick([300], [200, 1500]) })
  world.on('answered', ({ id, decision, verb }) => {
    if (decision?.rule !== rule.name || decision.degraded || verb !== 'consume') return
    world.reach('a lockout starts', decision.reason === 'banned')
    assert.notEqual(decision.reason, 'limit', `${id} was refused, and started no lockout`)
  })
}
