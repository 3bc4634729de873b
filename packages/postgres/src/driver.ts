import { ignore } from '@weirkit/core/internal'
import { codedError, messageOf, show } from '@weirkit/core/internal/options'
import type { StoreDriver } from '@weirkit/store'
import { Sweeper } from '@weirkit/store/internal'
import { Connection, type Pool, type Session } from './connection.js'
import { type LockedRow, Statements } from './sql.js'

type Update = Parameters<StoreDriver['transact']>[1]

// Postgres's error codes.
const UNDEFINED_TABLE = '42P01'
const INSUFFICIENT_PRIVILEGE = '42501'
/** What the loser of a race to create a table is told, depending on how far the winner had got. */
const CREATED_BY_ANOTHER = ['42P07', '42710', '23505']
/** This process stalled in mid-transaction, or gave way over a lock. The transaction was rolled back. */
const ROLLED_BACK = ['25P03', '40P01', '55P03']

/** Both of the store's connections may have died in the pool, and the third is a new one. */
const ATTEMPTS = 3

const guardedPools = new WeakSet<Pool>()

/** Locks a batch's rows in one round trip, and writes and commits them in a second. */
export class PostgresDriver implements StoreDriver {
  readonly kind = 'postgres'
  private readonly sql: Statements
  private readonly connection: Connection
  private readonly sweeper: Sweeper
  private tableChecked = false

  constructor(
    pool: Pool,
    private readonly table: string,
    private readonly createTable: boolean,
    timeoutMs: number,
  ) {
    this.sql = new Statements(table, timeoutMs)
    this.connection = new Connection(pool, timeoutMs)
    const forSweeps = new Connection(pool, timeoutMs)
    this.sweeper = new Sweeper(() =>
      forSweeps.use(AbortSignal.timeout(timeoutMs), (each) => this.sweep(each)),
    )
    // A pool emits `error` when an idle connection breaks. Unheard, a restart of Postgres would end the process.
    if (!guardedPools.has(pool)) pool.on('error', ignore)
    guardedPools.add(pool)
  }

  async transact(keys: readonly string[], update: Update, signal: AbortSignal): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      let used: Session | undefined
      try {
        await this.connection.use(signal, (session) => {
          used = session
          return this.run(session, keys, update)
        })
        this.sweeper.wake()
        return
      } catch (error) {
        if (attempt === ATTEMPTS || used === undefined) throw error
        if (Object(error).code === UNDEFINED_TABLE) await this.create(error, signal)
        else if (!mayRepeat(error, used)) throw error
      }
    }
  }

  private async run(session: Session, keys: readonly string[], update: Update): Promise<void> {
    // One sweep up front cleans up for processes too short-lived for the sweeper, and shows that it may delete.
    if (!this.tableChecked) await this.sweep(session)
    this.tableChecked = true

    const rows = (await session.query(this.sql.lock(keys))).at(-1)!.rows as LockedRow[]
    const stored = new Map(rows.map((row) => [row.key, row.value]))
    const values = keys.map((key) => {
      const hex = stored.get(key)
      return typeof hex === 'string' ? Buffer.from(hex, 'hex') : undefined
    })
    // The last row's time was read with every lock held.
    const writes = update(values, Number(rows.at(-1)!.now))
    await session.commit(
      this.sql.commit(
        writes,
        keys.filter((_, i) => values[i] === undefined),
      ),
    )
  }

  private async sweep(session: Session): Promise<number> {
    const results = await session.query(this.sql.sweep)
    return results.find((result) => result.command === 'DELETE')!.rowCount
  }

  /** It is only tried once the table is found missing, so a user that may not create tables never has to. */
  private async create(missing: unknown, signal: AbortSignal): Promise<void> {
    if (!this.createTable) throw this.tableMissing('`createTable` is false', missing)
    try {
      await this.connection.use(signal, (session) => session.query(this.sql.create))
    } catch (error) {
      const { code } = Object(error)
      if (code === INSUFFICIENT_PRIVILEGE)
        throw this.tableMissing(`creating it failed (${messageOf(error)})`, error)
      if (!CREATED_BY_ANOTHER.includes(code)) throw error
    }
  }

  private tableMissing(why: string, cause: unknown): Error {
    const message = `The table ${show(this.table)} does not exist, and ${why}. Create it with: ${this.sql.create}`
    return codedError('WEIRKIT_TABLE_MISSING', message, cause)
  }
}

/** Whether a failed transaction surely wrote nothing, and another connection might do better. */
function mayRepeat(error: unknown, session: Session): boolean {
  return ROLLED_BACK.includes(Object(error).code) || (!session.commitSent && isConnectionLoss(error))
}

/** Postgres reports the end of a session as `FATAL`, under class 57 or 08. pg's own errors have no severity. */
function isConnectionLoss(error: unknown): boolean {
  const { severity, code } = Object(error)
  return severity === undefined || /^(57P|08)/.test(code)
}
