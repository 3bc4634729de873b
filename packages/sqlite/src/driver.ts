import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { StoreDriver } from '@weirkit/store'
import { Sweeper } from '@weirkit/store/internal'
import { type Database, firstValue, Table } from './table.js'

/** Another connection has the file, or the app is in the middle of its own work on this one. */
const BUSY = /is locked|within a transaction|busy executing a query|statements in progress/

const RETRY_MS = 1
/**
 * SQLite keeps no queue for its lock, so a busy process could take it again before any other had tried. After
 * it has held the lock for this long in all, it stands back for a few of their retries.
 */
const TURN_MS = 25
const STAND_BACK_MS = 3 * RETRY_MS
/** How long a sweep tries for the lock before it leaves the work to the next one. */
const SWEEP_WAIT_MS = 1000

/** Whoever waits for an answer keeps the process alive, and a sweep shouldn't. */
const pause = (delayMs: number) => sleep(delayMs, undefined, { ref: false })

/** Runs each transaction in one synchronous step, so that no lock is held while other code runs. */
export class SqliteDriver implements StoreDriver {
  readonly kind = 'sqlite'
  private table: Table | undefined = undefined
  private heldMs = 0
  private readonly sweeper = new Sweeper(() =>
    this.whenFree((table) => table.sweep(Date.now()), AbortSignal.timeout(SWEEP_WAIT_MS)),
  )

  constructor(
    private readonly database: Database,
    private readonly tableName: string,
  ) {}

  async transact(...[keys, update, signal]: Parameters<StoreDriver['transact']>): Promise<void> {
    await this.whenFree((table) => {
      const values = keys.map((key) => table.read(key))
      for (const write of update(values, Date.now())) table.write(write)
    }, signal)
    this.sweeper.wake()
  }

  private async whenFree<T>(work: (table: Table) => T, signal: AbortSignal): Promise<T> {
    if (this.heldMs >= TURN_MS) {
      await pause(STAND_BACK_MS)
      this.heldMs = 0
    }
    // Otherwise a backlog would run batch after batch, and the event loop would never turn.
    await nextTurn()
    for (;;) {
      signal.throwIfAborted()
      try {
        return this.withoutWaiting(() => this.inTransaction(work))
      } catch (error) {
        if (!BUSY.test(Object(error).message)) throw error
      }
      await pause(RETRY_MS)
    }
  }

  /** SQLite waits for a lock by blocking the thread. That is turned off for our statements alone. */
  private withoutWaiting<T>(work: () => T): T {
    const busyTimeoutMs = Number(firstValue(this.database.prepare('PRAGMA busy_timeout')))
    if (busyTimeoutMs === 0) return work()
    this.database.exec('PRAGMA busy_timeout = 0')
    try {
      return work()
    } finally {
      this.database.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}`)
    }
  }

  private inTransaction<T>(work: (table: Table) => T): T {
    // `BEGIN` would adopt a write of the app's whose rows are still being read, and a rollback would undo it.
    // A savepoint fails in that case.
    this.database.exec('SAVEPOINT weirkit; RELEASE weirkit; BEGIN IMMEDIATE')
    const lockedAt = performance.now()
    try {
      this.table ??= this.openTable()
      const result = work(this.table)
      this.database.exec('COMMIT')
      return result
    } catch (error) {
      // The table may have been dropped, or its creation may be what is rolled back.
      this.table = undefined
      this.rollBack()
      throw error
    } finally {
      this.heldMs += performance.now() - lockedAt
    }
  }

  /** One sweep up front cleans up for processes that are too short-lived for the sweeper. */
  private openTable(): Table {
    const table = new Table(this.database, this.tableName)
    table.sweep(Date.now())
    return table
  }

  private rollBack(): void {
    try {
      this.database.exec('ROLLBACK')
    } catch {
      // After some errors, such as a full disk, SQLite has rolled back already.
    }
  }
}
