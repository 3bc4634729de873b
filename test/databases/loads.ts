// Callers that keep a Postgres store busy through a fault. Afterwards each load holds its table to what its
// callers were told. Every call has keys of its own, so that what became of it can be read from the table.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, vi } from 'vitest'
import { times } from '../redis/rig.ts'
import { YEARLY } from './fleet.ts'
import { limiterOn, newTable, OF_CLIENTS, storeOn } from './rig.ts'
import { query } from './servers.ts'

const LIMIT = 1e9
const NOTHING = { used: 0, bannedUntil: 0, strikes: 0 }

const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0)

/** Reads a table. The result gives the state of a rule's key. */
export async function statesIn(server, table) {
  const states = new Map()
  for (const { key, value } of await query(server, `SELECT key, value FROM ${table} WHERE ${OF_CLIENTS}`)) {
    const parts = key.split(':')
    const [used, bannedUntil, strikes] = [9, 41, 49].map((offset) => value.readDoubleLE(offset))
    states.set(`${parts[2]} ${parts.at(-1)}`, { used: used / 1000, bannedUntil, strikes })
  }
  return (rule, key) => states.get(`${rule} ${key}`) ?? NOTHING
}

/**
 * A limiter that counts the settles and releases which its store did not confirm. `settle` doesn't say
 * whether it was one, and the app is warned only of the first, so they are counted where the store reports them.
 */
function limiterCountingLosses(store, options) {
  const connect = vi.spyOn(store, 'connect')
  const limiter = limiterOn(store, options)
  const [context] = connect.mock.lastCall
  const once = vi.spyOn(context.warnings, 'once')
  const losses = () => once.mock.calls.filter(([code]) => code === 'WEIRKIT_SETTLE_LOST').length
  return Object.assign(limiter, { losses })
}

/**
 * `work` makes one call, and sets its `degraded` when it is over. `faults` names what the table must not
 * show of a call. `totals` pairs each shared rule with the rule whose keys must add up to it.
 */
function startLoad(server, pool, { rules, callers, work, faults, totals = {} }) {
  const table = newTable()
  const limiter = limiterCountingLosses(storeOn(pool, { table, timeout: '500ms' }), {
    // Nothing is then caught up with, so the table shows only what the calls' own transactions did.
    whenDown: 'allow',
    rules: rules.map((rule) => ({ limit: LIMIT, key: (call) => call.id, ...rule })),
  })
  const calls = []
  let running = true
  const ended = times(callers, async () => {
    while (running) {
      const call = { id: calls.length }
      calls.push(call)
      await work(limiter, call)
      await sleep(2)
    }
  })
  async function findFaults() {
    const state = await statesIn(server, table)
    const found = calls.flatMap((call) =>
      Object.entries(faults(call, (rule) => state(rule, call.id)))
        .filter(([, happened]) => happened)
        .map(([fault]) => `call ${call.id}: ${fault}`),
    )
    for (const [shared, own] of Object.entries(totals)) {
      const [used, total] = [state(shared, 'all').used, sum(calls.map(({ id }) => state(own, id).used))]
      if (used !== total) found.push(`${shared} has ${used}, and its calls have ${total}`)
    }
    return found
  }
  return {
    limiter,
    calls,
    stop() {
      running = false
      return ended
    },
    /** A release that failed is repeated in the background, so the table may take a moment to be right. */
    expectTableToAgree: () => expect.poll(findFaults, { timeout: 15_000, interval: 200 }).toEqual([]),
  }
}

const shared = { key: () => 'all' }

const chargeFaults = (call, state) => ({
  'a confirmed charge is lost': call.charged && state('user').used === 0,
  'charged twice': state('user').used > 1,
})

/** One call at a time under one rule, which is written without a lock. */
const LONE = {
  rules: [{ name: 'user', ...YEARLY }],
  callers: 1,
  async work(limiter, call) {
    call.degraded = (await limiter.consume(call)).degraded
    call.charged = !call.degraded
  },
  faults: chargeFaults,
}

const ESTIMATE = 10
/** Some calls are settled for less than the estimate, and some for more. */
const realCost = ({ id }) => (id % 2 === 0 ? 7 : 17)
const keepsSlot = ({ id }) => id % 10 === 0

/** Each call is charged under six rules, half of them shared. Then it is settled, banned and released. */
const SETTLED = {
  rules: [
    { name: 'user', ...YEARLY },
    { name: 'organisation', ...YEARLY, ...shared },
    { name: 'tokens', ...YEARLY, cost: ESTIMATE },
    { name: 'budget', ...YEARLY, cost: ESTIMATE, ...shared },
    { name: 'slot', algorithm: 'concurrency', lease: '1h' },
    { name: 'slots', algorithm: 'concurrency', lease: '1h', ...shared },
  ],
  callers: 8,
  async work(limiter, call) {
    const decision = await limiter.consume(call)
    call.charged = !decision.degraded
    // The ban says nothing of the settle: it may pass a backlog, and be committed in another transaction.
    const lossesBefore = limiter.losses()
    const [, ban] = await Promise.allSettled([
      decision.settle({ tokens: realCost(call), budget: realCost(call) }),
      limiter.ban(call.id, '1h', 'user'),
    ])
    call.settled = call.charged && limiter.losses() === lossesBefore
    call.banned = ban.status === 'fulfilled'
    if (!call.banned) expect(ban.reason.code).toBe('WEIRKIT_STORE_UNAVAILABLE')
    if (!keepsSlot(call)) await decision.release()
    call.degraded = !(call.settled && call.banned)
  },
  faults(call, state) {
    const [user, tokens, slot] = ['user', 'tokens', 'slot'].map((rule) => state(rule).used)
    return {
      ...chargeFaults(call, state),
      'charged under only some rules': user > 0 !== tokens > 0 || slot > user,
      'settled twice': ![0, ESTIMATE, realCost(call)].includes(tokens),
      'a confirmed settle is lost': call.settled && tokens !== realCost(call),
      'a confirmed ban is lost': call.banned && state('user').bannedUntil === 0,
      'a held slot is lost': call.charged && keepsSlot(call) && slot === 0,
      'a released slot is still held': call.charged && !keepsSlot(call) && slot > 0,
    }
  },
  totals: { organisation: 'user', budget: 'tokens', slots: 'slot' },
}

/** Each client tries twice where once is allowed, which starts a lockout. */
const LOCKED_OUT = {
  rules: [{ name: 'login', limit: 1, ...YEARLY, ban: ['366d', '366d'] }],
  callers: 2,
  async work(limiter, call) {
    const decisions = [await limiter.consume(call), await limiter.consume(call)]
    call.reason = decisions[1].reason
    call.degraded = decisions.some((decision) => decision.degraded)
  },
  faults: (call, state) => ({
    'not locked out': !call.degraded && call.reason !== 'banned',
    'a confirmed lockout is lost': !call.degraded && state('login').bannedUntil === 0,
    'locked out twice': state('login').strikes > 1,
  }),
}

export const startLoads = (server, pool) =>
  [LONE, SETTLED, LOCKED_OUT].map((load) => startLoad(server, pool, load))
