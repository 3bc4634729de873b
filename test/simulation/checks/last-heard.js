// In an outage a process goes on from what it last heard of a key, with its share of what was left.
import assert from 'node:assert/strict'
import { countOf } from '../world/world.js'

export const reaches = ['a process goes on from what it last heard']

/** Under these rules nothing comes free by itself: not in a seed's time, or not before `resetAt`. */
const isLong = (rule) => rule.window > 3_600_000
const isFixed = (rule) => rule.algorithm === 'fixed-window' || rule.algorithm === 'calendar'

export function plan(world) {
  const lastHeard = new Map()

  function follow(call, rule) {
    const { id, decision, process } = call
    const answer = call.answerOf(rule)
    const count = countOf(rule, rule.key(call))
    const name = `${count} in ${process.name}`
    if (answer === undefined || world.resets.has(count) || world.otherLimits.has(count)) return
    if (!decision.degraded) {
      // These refusals say nothing of the count.
      if (decision.reason === 'banned' || decision.reason === 'too-costly') lastHeard.delete(name)
      else if (call.cost <= rule.limit) lastHeard.set(name, { ...answer, since: [] })
      return
    }
    const heard = lastHeard.get(name)
    if (heard === undefined) return
    if (!isLong(rule) && !(isFixed(rule) && heard.resetAt === answer.resetAt)) return
    world.reach('a process goes on from what it last heard')
    if (call.charged(rule) === 0) return
    heard.since.push(call)
    const own = world.calls.filter((each) => each.process === process && each.admitted)
    const refunded = own.reduce((sum, each) => sum + each.asked(rule) - each.leastCharged(rule), 0)
    const admitted = heard.since.reduce((sum, each) => sum + each.cost, 0)
    // `remaining` is rounded down, and an unused share admits any one call.
    const share = Math.max(
      Math.ceil((heard.remaining + 1) / (world.storeOptions.replicas ?? 1)),
      heard.since[0].cost,
    )
    assert.ok(
      admitted <= share + refunded,
      `${name}: ${admitted} passed by ${id}, with ${heard.remaining} left`,
    )
  }

  world.on('answered', (call) => {
    // A call that waits, and the parts of a split one, hear things that no decision shows.
    const hearsMore = world.splitsCalls || world.parts.includes('waiting')
    if (world.options.whenDown !== 'local' || hearsMore || world.parts.includes('clock-steps')) return
    for (const rule of world.limits) follow(call, rule)
  })
}
