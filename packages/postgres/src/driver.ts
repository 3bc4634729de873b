import { messageOf, show } from '@weirkit/core/internal/options'
import { ignore } from '@weirkit/core/internal/runtime'
import type { StoreDriver } from '@weirkit/store'
import { checkShape, SetUpError, type Snapshot, Sweeper } from '@weirkit/store/internal'
import { Connection, type Pool, type Session } from './connection.js'
import { MISSING, type Read, SHAPE, Statements } from './sql.js'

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

/** After a swap has lost to another process, lone keys are locked for this long. A lock can't be starved. */
const CONTENDED_MS = 1000

const guardedPools = new WeakSet<Pool>()

/** Reads a batch's rows in one round trip, and writes and commits them in a second. */
export class PostgresDriver implements StoreDriver {
  readonly kind = 'postgres'
  private readonly sql: Statements
  private readonly connection: Connection
  private readonly forSweeps: Connection
  private readonly sweeper = new Sweeper(() => this.sweep())
  /** Whether the table has been found fit for use, and nothing has failed since. */
  private ready = false
  private onLinux = false
  private sweptOnce = false
  private contendedUntil = 0

  constructor(
    pool: Pool,
    private readonly table: string,
    private readonly createTable: boolean,
    private readonly timeoutMs: number,
  ) {
    this.sql = new Statements(table, timeoutMs)
    this.connection = new Connection(pool, timeoutMs)
    this.forSweeps = new Connection(pool, timeoutMs)
    // A pool emits `error` when an idle connection breaks. Unheard, a restart of Postgres would end the process.
    if (!guardedPools.has(pool)) pool.on('error', ignore)
    guardedPools.add(pool)
  }

  transact(keys: readonly string[], update: Update, signal: AbortSignal): Promise<void> {
    return this.withSession(signal, async (session) => {
      if (keys.length > 1 || !(await this.trySwap(session, keys[0]!, update))) {
        await this.runLocked(session, keys, update)
      }
    })
  }

  readUnlocked(keys: readonly string[], signal: AbortSignal): Promise<Snapshot> {
    return this.withSession(signal, async (session) => {
      const read = await readFrom(session, this.sql.read(keys))
      return { values: valuesOf(read), now: Number(read.now) }
    })
  }

  /** Runs `work` once the table is ready, and again after a failure that surely wrote nothing. */
  private async withSession<T>(signal: AbortSignal, work: (session: Session) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      let used: Session | undefined
      try {
        const result = await this.connection.use(signal, async (session) => {
          used = session
          if (!this.ready) await this.getReady(session)
          return work(session)
        })
        this.sweeper.wake()
        return result
      } catch (error) {
        this.ready = false
        if (Object(error).code === INSUFFICIENT_PRIVILEGE) throw this.forbidden(error)
        if (attempt === ATTEMPTS || used === undefined) throw error
        if (Object(error).code === UNDEFINED_TABLE) await this.create(error, signal)
        else if (!mayRepeat(error, used)) throw error
      }
    }
  }

  private async getReady(session: Session): Promise<void> {
    await this.checkTable(session)
    await session.query(this.sql.deleteNothing)
    this.onLinux = (await session.query(this.sql.findLinux))[0]!.rowCount === 1
    this.ready = true
    // This cleans up for processes too short-lived for the sweeper. No call waits for it: while a backup
    // keeps vacuum from removing dead rows, a sweep can take longer than the timeout.
    if (!this.sweptOnce) this.sweep().catch(ignore)
    this.sweptOnce = true
  }

  private async checkTable(session: Session): Promise<void> {
    const rows = (await session.query(this.sql.columns))[0]!.rows as { json: string }[]
    const columns = rows.map((row) => JSON.parse(row.json))
    try {
      checkShape(this.table, columns, SHAPE, this.sql.definition)
    } catch (error) {
      // Nobody hears of a sweep that fails, so the next call has to find this out too.
      this.ready = false
      throw error
    }
  }

  /** A lone key that nobody else is changing needs no lock, which saves Postgres a write. Returns whether it worked. */
  private async trySwap(session: Session, key: string, update: Update): Promise<boolean> {
    if (performance.now() < this.contendedUntil) return false
    const read = await readFrom(session, this.sql.read([key]))
    const [write] = update(valuesOf(read), Number(read.now))
    if (write === undefined) return true
    if (write.value === undefined) return false
    const results = await session.commit(this.sql.swap(write, read))
    if (results.at(-2)!.rowCount === 1) return true
    session.commitSent = false
    this.contendedUntil = performance.now() + CONTENDED_MS
    return false
  }

  private async runLocked(session: Session, keys: readonly string[], update: Update): Promise<void> {
    const read = await readFrom(session, this.sql.lock(keys, this.onLinux))
    const values = valuesOf(read)
    const missingKeys = keys.filter((_, i) => values[i] === undefined)
    await session.commit(this.sql.commit(update(values, Number(read.now)), missingKeys, read))
  }

  private async sweep(): Promise<number> {
    const signal = AbortSignal.timeout(this.timeoutMs)
    const results = await this.forSweeps.use(signal, async (session) => {
      // A migration may have replaced the table since it was first checked.
      await this.checkTable(session)
      return session.query(this.sql.sweep)
    })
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

  private forbidden(cause: unknown): Error {
    const message = `The user may not use the table ${show(this.table)} (${messageOf(cause)}). Grant it SELECT, INSERT, UPDATE and DELETE.`
    return new SetUpError('WEIRKIT_STORE_FORBIDDEN', message, cause)
  }

  private tableMissing(why: string, cause: unknown): Error {
    const message = `The table ${show(this.table)} does not exist, and ${why}. Create it with: ${this.sql.definition}`
    return new SetUpError('WEIRKIT_TABLE_MISSING', message, cause)
  }
}

async function readFrom(session: Session, sql: string): Promise<Read> {
  return (await session.query(sql)).at(-1)!.rows[0] as Read
}

function valuesOf({ stored }: Read): (Uint8Array | undefined)[] {
  return stored.split(' ').map((hex) => (hex === MISSING ? undefined : Buffer.from(hex, 'hex')))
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
