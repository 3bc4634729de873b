// Every statement that the store sends. The table is stored data, described in docs/database-format.md.
//
// Postgres takes several statements in one round trip only if they have no parameters, so values are
// written as quoted literals. That also leaves nothing prepared in a session, which PgBouncer would lose.
import type { Write } from '@weirkit/store'
import { ROWS_PER_SWEEP } from '@weirkit/store/internal'

const NOW_MS = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint"

/** A row of the reply to `lock`. Both are text, so that the app's own type parsers leave them alone. */
export interface LockedRow {
  readonly key: string
  /** In hex, or null if the key is missing. */
  readonly value: string | null
  readonly now: string
}

export class Statements {
  readonly create: string
  readonly sweep: string
  private readonly table: string
  private readonly begin: string

  constructor(table: string, timeoutMs: number) {
    this.table = table.split('.').map(identifier).join('.')
    this.create = `CREATE TABLE ${this.table} (key text COLLATE "C" PRIMARY KEY, value bytea, expires_at bigint); CREATE INDEX ON ${this.table} (expires_at);`

    // Postgres ends the session of a process that stalls while it holds locks. It does so after half the
    // timeout, so that those who wait for the locks still get their answers from the database.
    this.begin = `BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL statement_timeout = ${timeoutMs};
      SET LOCAL idle_in_transaction_session_timeout = ${Math.ceil(timeoutMs / 2)};`

    // It skips locked rows, so it never waits for a decision and can't deadlock with one.
    this.sweep = `${this.begin}
      DELETE FROM ${this.table} WHERE key = ANY (ARRAY(
        SELECT key FROM ${this.table} WHERE expires_at <= (SELECT ${NOW_MS})
        ORDER BY expires_at LIMIT ${ROWS_PER_SWEEP} FOR UPDATE SKIP LOCKED));
      COMMIT`
  }

  /**
   * Begins a transaction, then locks and reads the keys. A missing row can't be locked, so it is inserted
   * without a value. Every process locks in sorted order, which rules out a deadlock.
   */
  lock(keys: readonly string[]): string {
    return `${this.begin}
      INSERT INTO ${this.table} AS stored (key) SELECT unnest(${array(keys, 'text')})
      ON CONFLICT (key) DO UPDATE SET value = stored.value
      RETURNING key, encode(value, 'hex') AS value, ${NOW_MS}::text AS now`
  }

  /** Applies the writes, removes the rows that `lock` inserted and nothing filled, and ends the transaction. */
  commit(writes: readonly Write[], missingKeys: readonly string[]): string {
    if (writes.length === 0) return 'ROLLBACK'
    const kept = writes.filter((write) => write.value !== undefined)
    const deleted = new Set([...missingKeys, ...writes.map((write) => write.key)])
    for (const { key } of kept) deleted.delete(key)

    let sql = ''
    if (kept.length > 0) {
      const keys = array(
        kept.map(({ key }) => key),
        'text',
      )
      const values = array(
        kept.map(({ value }) => `\\x${Buffer.from(value).toString('hex')}`),
        'bytea',
      )
      const expiries = array(
        kept.map(({ expiresAt }) => expiresAt),
        'bigint',
      )
      // Every row exists, but an upsert always finds it by the index, whatever the planner believes.
      sql += `INSERT INTO ${this.table} (key, value, expires_at) SELECT unnest(${keys}), unnest(${values}), unnest(${expiries})
        ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at;`
    }
    if (deleted.size > 0) sql += `DELETE FROM ${this.table} WHERE key = ANY (${array([...deleted], 'text')});`
    return `${sql} COMMIT`
  }
}

function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}

/** An `E` string means the same whatever `standard_conforming_strings` says. */
function literal(text: string): string {
  return `E'${text.replace(/['\\]/g, '$&$&')}'`
}

/** One literal for the whole list, so that `pg_stat_statements` sees one statement whatever its length. */
function array(items: readonly (string | number | undefined)[], type: string): string {
  const element = (item: string | number | undefined) =>
    typeof item === 'string' ? `"${item.replace(/["\\]/g, '\\$&')}"` : (item ?? 'NULL')
  return `${literal(`{${items.map(element).join()}}`)}::${type}[]`
}
