import { onTestFinished } from 'vitest'
import { createLimiter } from 'weirkit'
import { postgresStore } from 'weirkit/postgres'
import { START } from '../stores/rig.ts'

/** A limiter that keeps its warnings. */
export function limiterOn(store, options = {}) {
  const warnings = []
  const limiter = createLimiter({ store, onWarning: (warning) => warnings.push(warning), ...options })
  onTestFinished(() => limiter.close())
  return Object.assign(limiter, { warnings, codes: () => warnings.map((warning) => warning.code) })
}

let names = 0

export const newTable = () => `limits_${names++}`

/** A store on a new table. Its timeout is long, so a busy machine is not an outage. */
export const storeOn = (pool, options = {}) =>
  postgresStore({ pool, table: newTable(), timeout: '1m', ...options })

/** The `open` of the store suite and the model. `makeStore` is given the test's clock. */
export function onTestClock(makeStore) {
  return async () => {
    let now = START
    const clock = () => now
    const store = await makeStore(clock)
    return {
      store: { ...store, connect: (context) => withEndlessLeases(store.connect(context)) },
      clock,
      setTime(time) {
        now = time
      },
      maxLogLimit: 1000,
    }
  }
}

/** Leases are renewed in real time, which can't keep up with the test's. */
function withEndlessLeases(connection) {
  const open = connection.open.bind(connection)
  connection.open = (spec, limit) => open(Object.assign(spec, { leaseMs: 1e15 }), limit)
  return connection
}

/** A pool whose SQL reads `clock` in place of the database's. */
export function withClock(pool, clock) {
  const timed = (sql) =>
    // A sweep sees the time 0. The model steps back in time, and would miss what was swept meanwhile.
    sql.replaceAll("date_part('epoch', clock_timestamp()) * 1000", sql.includes('SKIP LOCKED') ? 0 : clock())
  return {
    totalCount: 0,
    options: pool.options,
    on() {},
    connect(callback) {
      pool.connect((error, client) =>
        callback(
          error,
          client && {
            query: (sql) => client.query(timed(sql)),
            release: client.release,
            on: client.on.bind(client),
            off: client.off.bind(client),
          },
        ),
      )
    },
  }
}

/** A condition in SQL that leaves out the rows which belong to no client, such as a rule's note. */
export const OF_CLIENTS = "key NOT LIKE 'v1:!%'"

/** The same for the rows of a `mapDriver`, as pairs of a key and its row. */
export const clientRows = (rows) => [...rows].filter(([key]) => !key.startsWith('v1:!'))

/** The simplest correct driver. It never drops an expired key. */
export function mapDriver(rows = new Map(), clock = undefined) {
  return {
    kind: 'map',
    rows,
    async transact(keys, update) {
      const values = keys.map((key) => rows.get(key)?.value)
      for (const write of update(values, clock?.())) {
        if (write.value === undefined) rows.delete(write.key)
        else rows.set(write.key, write)
      }
    },
  }
}
