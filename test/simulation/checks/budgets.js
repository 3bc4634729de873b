// No budget is multiplied: the store admits the limit once, and each process its share once, whatever the outages.
import assert from 'node:assert/strict'
import { countOf, holdsSlots, stalledMs, TIMEOUT_MS } from '../world/world.js'

export const reaches = ['a process uses up its share']

const sum = (calls, amountOf) => calls.reduce((total, call) => total + amountOf(call), 0)

/** Holders of slots. One that has lost its lease must have heard so, unless it died first or a clock jumped. */
function checkSlots({ world, rule, calls, limit, name }) {
  const canHear = ({ process }) => !process.dead && !process.heard('LEASE_LOST')
  // Without leases, a release after a raise that was lost frees too much. `clusterStore` loses no message.
  const losesRaises =
    !world.store.leasesSlots && world.processes.some((process) => process.heard('SETTLE_LOST'))
  const holders = world.store.steppedMs > 0 || losesRaises ? [] : calls.filter(canHear)
  for (const { answeredAt: time } of holders) {
    const holding = holders.filter((call) => call.answeredAt <= time && time < call.releasedAt)
    const held = sum(holding, (call) => call.leastCharged(rule))
    assert.ok(held <= limit, `${name}: ${holding.map(({ id }) => id)} held ${held} of ${limit} at ${time}`)
  }
}

function checkWindows({ rule, calls, limit, name, steppedMs }) {
  // A clock that is set back enters windows again whose counts have been dropped.
  if (steppedMs > 0 && !(rule.window > steppedMs)) return
  const endOf = (call) => call.answerOf(rule).resetAt
  for (const end of new Set(calls.map(endOf))) {
    const inWindow = calls.filter((call) => endOf(call) === end)
    const admitted = sum(inWindow, (call) => call.leastCharged(rule))
    assert.ok(admitted <= limit, `${name}: ${inWindow.map(({ id }) => id)} got ${admitted} of ${limit}`)
  }
}

/** Logs and buckets, in every span from one call's start to another's answer. */
function checkSpans({ rule, calls, others, limit, burst, name, steppedMs, driftMs }) {
  const isLog = rule.algorithm === 'sliding-log'
  for (const { madeAt: from } of calls) {
    // A bucket credits a refund in full, even if the charge has drained meanwhile.
    const earlier = isLog ? [] : others.filter((call) => call.madeAt < from)
    const refunded = sum(earlier, (call) => call.asked(rule) - call.leastCharged(rule))
    const later = calls.filter((call) => call.madeAt >= from).sort((a, b) => a.answeredAt - b.answeredAt)
    let admitted = 0
    for (const call of later) {
      admitted += call.leastCharged(rule)
      const windows = (call.answeredAt - from + 1 + steppedMs + driftMs) / rule.window
      const most = isLog ? limit * (Math.floor(windows) + 1) : burst + limit * windows + refunded
      assert.ok(
        admitted <= most,
        `${name}: ${admitted} were admitted from ${from} until ${call.id}, of ${most}`,
      )
    }
  }
}

function checkCount(world, rule, key) {
  const count = countOf(rule, key)
  const other = world.otherLimits.get(count) ?? 0
  const [limit, burst] = [rule.limit, rule.burst ?? rule.limit].map((own) => Math.max(own, other))
  if (world.resets.has(count) || limit === Infinity) return
  const check = holdsSlots(rule) ? checkSlots : /log|bucket/.test(rule.algorithm) ? checkSpans : checkWindows
  const ofKey = world.calls.filter((call) => rule.key(call) === key && call.verb !== 'peek')
  const admitted = ofKey.filter((call) => call.leastCharged(rule) > 0)
  // These may have been charged for a while.
  const others = ofKey.filter(
    (call) => call.admitted || call.waits || world.splitsCalls || call.decision?.degraded !== false,
  )
  const { steppedMs, clockMs } = world.store
  const byStore = admitted.filter((call) => !call.decision.degraded)
  check({ world, rule, calls: byStore, others, limit, burst, steppedMs, driftMs: 0, name: count })

  if (world.options.whenDown !== 'local') return
  for (const process of world.processes) {
    const calls = admitted.filter((call) => call.process === process && call.decision.degraded)
    // An unused share admits any one call. A split call is degraded even if the store decided this rule.
    const shareOf = (whole) =>
      Math.max(
        Math.ceil(whole / (world.storeOptions.replicas ?? 1)),
        ...calls.map((call) => call.asked(rule)),
      ) + (world.splitsCalls ? whole : 0)
    world.reach(
      'a process uses up its share',
      sum(calls, (call) => call.leastCharged(rule)) >= shareOf(limit),
    )
    check({
      world,
      rule,
      calls,
      others,
      limit: shareOf(limit),
      burst: shareOf(burst),
      steppedMs: steppedMs + process.steppedMs,
      // A process knows the store's time only from its replies, which may be held up.
      driftMs: Math.abs(clockMs) + stalledMs(process) + 2 * TIMEOUT_MS,
      name: `${count} in ${process.name}`,
    })
  }
}

export function plan(world) {
  world.on('end', () => {
    for (const rule of world.limits)
      for (const key of new Set(world.calls.map(rule.key))) checkCount(world, rule, key)
  })
}
