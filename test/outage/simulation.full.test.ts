// Seeded histories of several processes and one store, on a fake clock. A failure names its seed.
import assert from 'node:assert/strict'
import { expect, test } from 'vitest'
import { runHistory, TIMEOUT_MS } from './simulation/history.ts'

const HISTORIES = 2000

const warningsOf = ({ processes }) => processes.flatMap((process) => process.warnings)

/** Counts calls by the text that `groupOf` gives them. */
function countBy(calls, groupOf) {
  const counts = new Map()
  for (const call of calls) counts.set(groupOf(call), (counts.get(groupOf(call)) ?? 0) + 1)
  return counts
}

/** What the servers have under one rule, by the client's key. */
function stored({ servers }, field, rule) {
  const entries = servers.flatMap((server) => [...server[field]]).filter(([key]) => key.includes(`:${rule}:`))
  return new Map(entries.map(([key, value]) => [key.split(':').at(-1), value]))
}

/** The ids of the calls whose slots count in the store at the end. */
function slotHolders(history) {
  const now = history.servers[0].time()
  const live = [...stored(history, 'leases', 'slots')].filter(
    ([, leases]) => Math.max(...leases.values()) > now,
  )
  return new Set(live.map(([id]) => id))
}

function everyCallIsAnsweredOnce(history) {
  const charges = stored(history, 'charges', 'trace')
  for (const call of history.calls) {
    assert.equal(call.answers, 1, `${call.id} was answered once`)
    assert.equal(JSON.stringify(call.decision), call.asAnswered, `${call.id} kept its answer`)
    assert.equal(call.ending, undefined, `the settling of ${call.id} returned`)
    assert.ok((charges.get(call.id) ?? 0) <= 1, `${call.id} was charged at most once`)
  }
}

function outagesMultiplyNoBudget({ calls, processes, limit, replicas, splitsCalls }) {
  const admitted = calls.filter(({ decision, refunded }) => decision.allowed && !refunded)
  const windowOf = (call) => `${call.key} until ${call.decision.rules[0].resetAt}`
  const share = Math.ceil(limit / replicas)
  const byStore = countBy(
    admitted.filter((call) => !call.decision.degraded),
    windowOf,
  )
  for (const [window, count] of byStore)
    assert.ok(count <= limit, `the store admitted ${count} for ${window}`)
  // A split call is degraded even if the store decided this rule, so each window has the store's limit too.
  const most = splitsCalls ? share + limit : share
  for (const process of processes) {
    const local = admitted.filter((call) => call.process === process && call.decision.degraded)
    for (const [window, count] of countBy(local, windowOf)) {
      assert.ok(count <= most, `a process admitted ${count} locally for ${window}, of ${most}`)
    }
  }
}

function holdersKeepSlotsOrHear(history) {
  if (!history.holdsSlots) return
  const holders = slotHolders(history)
  for (const { id, decision, released, process } of history.calls) {
    if (!decision.allowed || released) assert.ok(!holders.has(id), `the slot of ${id} came free`)
    else if (!decision.degraded && !holders.has(id)) {
      assert.ok(process.warnings.includes('WEIRKIT_LEASE_LOST'), `${id} heard that it lost its slot`)
    }
  }
}

function degradedCallsAreAnnounced({ calls, processes }) {
  for (const { id, decision, process, warningsBefore } of calls) {
    if (!decision.degraded) continue
    const last = process.warnings.slice(0, warningsBefore).findLast((code) => /_STORE_/.test(code))
    assert.match(String(last), /DEGRADED|DOWN/, `${id} was announced`)
  }
  for (const process of processes) {
    assert.notEqual(
      process.warnings.findLast((code) => /DOWN|RECOVERED/.test(code)),
      'WEIRKIT_STORE_DOWN',
    )
  }
}

/** Checks what must hold in any history, and `more`. Returns how often each warning was given. */
async function simulate(faults, more = () => {}) {
  const seen = { calls: 0 }
  for (let seed = 1; seed <= HISTORIES; seed++) {
    const history = await runHistory(seed, faults)
    try {
      everyCallIsAnsweredOnce(history)
      outagesMultiplyNoBudget(history)
      holdersKeepSlotsOrHear(history)
      degradedCallsAreAnnounced(history)
      more(history)
    } catch (error) {
      throw new Error(`Seed ${seed}: ${error.message}`, { cause: error })
    }
    seen.calls += history.calls.length
    for (const code of warningsOf(history)) seen[code] = (seen[code] ?? 0) + 1
    // Lets the test runner have a turn.
    await new Promise(setImmediate)
  }
  expect(seen.calls).toBeGreaterThan(HISTORIES * 20)
  return seen
}

const options = { timeout: 600_000 }

test('floods, stalls and repeats never make a working store look down', options, async () => {
  await simulate({ floods: true, stalls: true, repeats: true }, (history) => {
    assert.deepEqual(warningsOf(history), [])
    const counts = stored(history, 'counts', 'trace')
    for (const { id, decision, refunded } of history.calls) {
      assert.equal(decision.degraded, false, `${id} was decided by the store`)
      const charge = history.tracesCalls && decision.allowed && !refunded ? 1000 : 0
      assert.equal(counts.get(id)?.used ?? 0, charge, `${id} stands charged as it was told`)
    }
  })
})

test('a frozen store is answered for within the timeout', options, async () => {
  const seen = await simulate({ freezes: true }, ({ calls, servers, longestDelayMs }) => {
    // The timeout starts again at each reply, and a new store's first reply only brings the time.
    const longestMs = TIMEOUT_MS + 4 * longestDelayMs + 2
    const thaws = servers.flatMap((server) => server.freezes.map(([, to]) => to))
    for (const { id, madeAt, answeredAt } of calls) {
      if (thaws.some((time) => madeAt - longestDelayMs <= time && time <= answeredAt)) continue
      assert.ok(answeredAt - madeAt <= longestMs, `${id} waited ${answeredAt - madeAt} ms`)
    }
  })
  expect(seen.WEIRKIT_STORE_DOWN).toBeGreaterThan(HISTORIES / 20)
})

test(
  'through every fault at once, a budget is not multiplied and no slot is lost unheard',
  options,
  async () => {
    const seen = await simulate({
      floods: true,
      stalls: true,
      repeats: true,
      freezes: true,
      breakdowns: true,
    })
    expect(seen.WEIRKIT_STORE_DOWN).toBeGreaterThan(HISTORIES / 10)
    expect(seen.WEIRKIT_LEASE_LOST).toBeGreaterThan(HISTORIES / 100)
  },
)
