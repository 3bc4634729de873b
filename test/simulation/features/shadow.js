import assert from 'node:assert/strict'

export const chance = 0.2
export const reaches = ['a shadow rule would have refused']

export function plan(world, { oneOf }) {
  const rule = Object.assign(oneOf(world.limits), { shadow: true })
  world.on('answered', (call) => {
    world.reach('a shadow rule would have refused', call.admitted && call.answerOf(rule)?.allowed === false)
    assert.notEqual(call.decision?.rule, rule.name, `A shadow rule spoke for ${call.id}`)
  })
}
