// Once all is calm, a live holder has its slots or has heard that it lost them, and no slot is taken without a holder.
import assert from 'node:assert/strict'
import { AUDIT_MS, holdsSlots } from '../world/world.js'

export const reaches = [
  'a stall outlasts a lease',
  'slots are held for many leases',
  "a dead process's slots have come free",
]

export function plan(world) {
  async function audit(rule, key) {
    const [{ used }] = await world.auditor.limiter.usage(key, rule.name)
    // A lease lapses by the store's clock.
    const lapses = world.store.leasesSlots && rule.lease + world.store.steppedMs < 10_000
    let least = 0
    let most = 0
    for (const call of world.calls.filter((each) => rule.key(each) === key)) {
      const { process } = call
      const held = call.releasedAt === Infinity ? call.charged(rule) : 0
      // Without leases, nothing repeats a release that was lost.
      const losesReleases = !world.store.leasesSlots && world.troubles.length > 0
      if (!lapses && (process.dead || process.lostReplies || losesReleases)) most = Infinity
      world.reach("a dead process's slots have come free", lapses && process.dead && held > 0)
      if (process.dead) continue
      most += held
      // Slots from an outage are caught up with, unless their key is banned or reset.
      const mayBeLeftOut = world.parts.some((name) => /bans|lockouts|unreadable/.test(name))
      const isKnown =
        !call.decision?.degraded || (world.options.whenDown === 'local' && !mayBeLeftOut && !process.closed)
      if (held > 0 && isKnown && !process.heard('LEASE_LOST') && !losesReleases) least += held
    }
    // Only a renewal tells a holder of a reset.
    if (!lapses && world.resets.size > 0) least = 0
    world.reach('slots are held for many leases', lapses && least > 0)
    assert.ok(used >= least, `${key} has ${used} slots in the store, and its holders count on ${least}`)
    assert.ok(used <= most, `${key} has ${used} slots in the store, and its holders have only ${most}`)
  }

  world.on('end', () => {
    const rule = world.limits.find(holdsSlots)
    if (rule === undefined || !world.store.leasesSlots || world.store.steppedMs > 0) return
    for (const call of world.calls) {
      const { id, process, answeredAt, releasedAt } = call
      if (call.leastCharged(rule) === 0 || call.decision.degraded || process.dead) continue
      const outlasts = ([from, to]) => answeredAt <= from && to <= releasedAt && to - from > rule.lease + 100
      if (!process.stalls.some(outlasts)) continue
      world.reach('a stall outlasts a lease')
      assert.ok(process.heard('LEASE_LOST'), `${id} lost its slot in a stall, and never heard so`)
    }
  })

  world.on('start', () =>
    world.at(AUDIT_MS, world.auditor, () => {
      const rule = world.limits.find(holdsSlots)
      return rule && Promise.all(Array.from(new Set(world.calls.map(rule.key)), (key) => audit(rule, key)))
    }),
  )
}
