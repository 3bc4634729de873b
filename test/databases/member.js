// One process of a fleet. It does the jobs that `fleet.ts` sends it, and answers each with a message.
import { createRequire } from 'node:module'
import pg from 'pg'
import { createLimiter } from 'weirkit'
import { postgresStore } from 'weirkit/postgres'
import { sqliteStore } from 'weirkit/sqlite'

const { connection, sqlite, storeOptions, rules } = JSON.parse(process.argv[2])

function openDatabase() {
  const exported = createRequire(import.meta.url)(sqlite.module)
  return new (exported.DatabaseSync ?? exported)(sqlite.file)
}

const pool = connection && new pg.Pool({ ...connection, idleTimeoutMillis: 0 })
const warnings = []
const limiter = createLimiter({
  store: pool
    ? postgresStore({ pool, ...storeOptions })
    : sqliteStore({ database: openDatabase(), ...storeOptions }),
  // A call gives each rule's key under the rule's name.
  rules: rules.map((rule) => ({ ...rule, key: (call) => call[rule.name] ?? false })),
  onWarning: (warning) => warnings.push(warning.message),
})

/** Calls `hook` when the query that locks rows has been sent, with the promise of its reply. */
function onNextLock(hook) {
  const { query } = pg.Client.prototype
  pg.Client.prototype.query = function (sql) {
    const reply = query.call(this, sql)
    if (!sql.includes('idle_in_transaction')) return reply
    pg.Client.prototype.query = query
    return hook(reply)
  }
}

const freeze = () => process.kill(process.pid, 'SIGSTOP')

let lastDecision

const JOBS = {
  async consume({ calls, inFlight = 1 }) {
    const result = { admitted: [], degraded: 0, longestMs: 0, warnings }
    async function caller() {
      for (let call = calls.pop(); call !== undefined; call = calls.pop()) {
        const startedAt = performance.now()
        const decision = await limiter.consume(call)
        lastDecision = decision
        result.longestMs = Math.max(result.longestMs, performance.now() - startedAt)
        if (decision.allowed) result.admitted.push(call)
        if (decision.degraded) result.degraded++
      }
    }
    await Promise.all(Array.from({ length: inFlight }, caller))
    return result
  },
  /**
   * The process stops itself while it holds the locks of `step`: when it has read the rows, or before it can.
   * Gives the warnings.
   */
  async freezeInTransaction({ call, step, beforeReply }) {
    const steps = {
      consume: () => limiter.consume(call),
      settle: () => lastDecision.settle({ user: 5, organisation: 5 }),
      release: () => lastDecision.release(),
      // A lone key is swapped without a lock, so each rule bans two.
      ban: () =>
        Promise.all(
          rules.flatMap(({ name }) => [call[name], 'other'].map((id) => limiter.ban(id, '1h', name))),
        ),
    }
    onNextLock((reply) => {
      if (!beforeReply) return reply.finally(freeze)
      freeze()
      return reply
    })
    await steps[step]()
    return warnings
  },
  async end() {
    await pool?.end()
    process.disconnect()
  },
}

process.on('message', async ({ job, input }) => {
  const result = await JOBS[job](input)
  if (process.connected) process.send(result)
})
process.send('ready')
