// Every statement that the store sends. The table is stored data, described in docs/internals/database-format.md.
//
// Postgres takes several statements in one round trip only if they have no parameters, so values are
// written as quoted literals. That also leaves nothing prepared in a session, which PgBouncer would lose.
// Results are read as text, so that the app's own type parsers leave them alone.
import type { Write } from '@weirkit/store'
import {
  IS_OURS,
  LOCK_WAITS_PER_TIMEOUT,
  MAX_ROWS_LOOKED_AT,
  ROWS_PER_SWEEP,
  type Shape,
} from '@weirkit/store/internal'
import { array, hex, identifier, literal } from './quoting.js'

const NOW_MS = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint"

const CONDITIONS = `${NOW_MS}::text AS now, current_setting('synchronous_commit') AS durability`

export const MISSING = '-'

const VALUE = `coalesce(encode(value, 'hex'), '${MISSING}')`

export const SHAPE: Shape = {
  key: { type: 'text', accepts: /^(text|character varying(\(255\))?)$/, holdsNulls: false },
  value: { type: 'bytea', accepts: /^bytea$/, holdsNulls: true },
  expires_at: { type: 'bigint', accepts: /^bigint$/, holdsNulls: true },
}

/** The one row that a read gives. */
export interface Read {
  /** The keys' values in their order, with spaces between. Each is in hex, or is `MISSING`. */
  readonly stored: string
  /** The database's time. */
  readonly now: string
  /** The session's `synchronous_commit`. */
  readonly durability: string
}

export type Put = Extract<Write, { value: Uint8Array }>

export class Statements {
  /** The table's definition, as a migration would have it. */
  readonly definition: string
  readonly create: string
  /** Gives each of the table's columns as JSON, and fails if the table is missing. */
  readonly columns: string
  readonly sweep: string
  /** Fails if the user lacks a right that only some calls need, or only a sweep, whose failure nobody hears of. */
  readonly changeNothing: string
  readonly findLinux = "SELECT WHERE version() ILIKE '%linux%'"
  private readonly table: string
  /**
   * Whatever may wait for a lock comes after this. Postgres doesn't notice that a waiting session's client
   * has gone, so each call that gave up would leave a session behind, until the server had none left.
   */
  private readonly timeLimit: string
  private readonly begin: string
  /** Begins a transaction that gives way if a row stays locked, so that other keys' calls can go on. */
  private readonly beginCharge: string
  /**
   * Postgres ends the session of a process that stalls for this long while it holds locks. It is half the
   * timeout, so that those who wait for the locks still get their answers from the database.
   */
  readonly stallMs: number

  constructor(
    table: string,
    private readonly timeoutMs: number,
  ) {
    this.table = table.split('.').map(identifier).join('.')
    this.stallMs = Math.ceil(timeoutMs / 2)
    this.timeLimit = `SET LOCAL statement_timeout = ${timeoutMs};`
    this.begin = `BEGIN ISOLATION LEVEL READ COMMITTED; ${this.timeLimit}`
    this.beginCharge = `${this.begin} SET LOCAL lock_timeout = ${Math.ceil(timeoutMs / LOCK_WAITS_PER_TIMEOUT)};`
    this.definition = `CREATE TABLE ${this.table} (key text COLLATE "C" PRIMARY KEY, value bytea, expires_at bigint); CREATE INDEX ON ${this.table} (expires_at);`
    this.create = `${this.begin} ${this.definition} DO ${literal(revokeGrants(this.table))}; COMMIT`
    // An upsert can't use a primary key that is deferrable.
    this.columns = `SELECT json_build_object(
        'name', attname, 'type', format_type(atttypid, atttypmod), 'notNull', attnotnull,
        'inPrimaryKey', EXISTS (SELECT FROM pg_constraint
          WHERE conrelid = attrelid AND contype = 'p' AND NOT condeferrable AND attnum = ANY (conkey)),
        'comparesLoosely', EXISTS (SELECT FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic)
      )::text AS json
      FROM pg_attribute WHERE attrelid = ${literal(this.table)}::regclass AND attnum > 0 AND NOT attisdropped`
    this.changeNothing = `${this.timeLimit}
      INSERT INTO ${this.table} (key) SELECT key FROM ${this.table} WHERE false;
      UPDATE ${this.table} SET value = NULL WHERE false;
      DELETE FROM ${this.table} WHERE false`
    // It skips locked rows, so it never waits for a decision and can't deadlock with one.
    this.sweep = `${this.begin}
      DELETE FROM ${this.table} WHERE key = ANY (ARRAY(
        SELECT key FROM ${this.table} WHERE expires_at <= (SELECT ${NOW_MS}) AND ${IS_OURS}
        ORDER BY expires_at LIMIT ${ROWS_PER_SWEEP} FOR UPDATE SKIP LOCKED));
      COMMIT`
  }

  /**
   * Begins a transaction, then locks and reads the keys. A missing row can't be locked, so it is inserted
   * without a value. `WHERE false` locks a row that exists without writing a new version of it. Every process
   * locks in sorted order, which rules out a deadlock. Left to itself, the planner would look for a large batch
   * by reading the whole of a table of some thousands of rows, while the locks are held.
   *
   * A session is not idle while it sends a large reply to a process that has stopped reading. Only TCP can
   * end that one, by a setting that Postgres has on Linux and complains of elsewhere.
   */
  lock(keys: readonly string[], onLinux: boolean): string {
    const list = array(keys, 'text')
    return `${this.beginCharge}
      SET LOCAL enable_seqscan = off;
      SET LOCAL idle_in_transaction_session_timeout = ${this.stallMs};
      ${onLinux ? `SET LOCAL tcp_user_timeout = ${this.stallMs};` : ''}
      INSERT INTO ${this.table} (key, value) SELECT unnest(${list}), NULL
      ON CONFLICT (key) DO UPDATE SET value = NULL WHERE false;
      SELECT string_agg(${VALUE}, ' ' ORDER BY key COLLATE "C") AS stored, ${CONDITIONS}
      FROM ${this.table} WHERE key = ANY (${list})`
  }

  /** Applies the writes, removes the rows that `lock` inserted and nothing filled, and ends the transaction. */
  commit(writes: readonly Write[], missingKeys: readonly string[], read: Read): string {
    if (writes.length === 0) return 'ROLLBACK'
    const puts = writes.filter((write) => write.value !== undefined)
    const deleted = new Set([...missingKeys, ...writes.map((write) => write.key)])
    for (const { key } of puts) deleted.delete(key)

    let sql = durably(read)
    if (puts.length > 0) {
      const keys = puts.map((put) => put.key)
      const values = puts.map((put) => hex(put.value))
      const expiries = puts.map((put) => put.expiresAt)
      // Every row exists, but an upsert always finds it by the index, whatever the planner believes.
      // The alias lets a table be named `excluded`.
      sql += `INSERT INTO ${this.table} AS stored (key, value, expires_at)
        SELECT unnest(${array(keys, 'text')}), decode(unnest(${array(values, 'text')}), 'hex'), unnest(${array(expiries, 'bigint')})
        ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at;`
    }
    if (deleted.size > 0) sql += `DELETE FROM ${this.table} WHERE key = ANY (${array([...deleted], 'text')});`
    return `${sql} COMMIT`
  }

  /** Reads keys at one instant, without a lock. One key has a statement of its own, which is quicker to plan. */
  read(keys: readonly string[]): string {
    const storedAt = (key: string) =>
      `coalesce((SELECT encode(value, 'hex') FROM ${this.table} AS found WHERE found.key = ${key}), '${MISSING}')`
    if (keys.length === 1)
      return `${this.timeLimit} SELECT ${storedAt(literal(keys[0]!))} AS stored, ${CONDITIONS}`
    return `${this.timeLimit}
      SELECT string_agg(${storedAt('wanted.key')}, ' ' ORDER BY place) AS stored, ${CONDITIONS}
      FROM unnest(${array(keys, 'text')}) WITH ORDINALITY AS wanted (key, place)`
  }

  /** Gives each `KeyGroup` as JSON. */
  look(prefix: string, end: string): string {
    const start = `split_part(rest, ':', 1) || ':' || split_part(rest, ':', 2) || ':'
      || CASE WHEN split_part(rest, ':', 3) LIKE '~%' THEN '~' ELSE '' END`
    return `${this.timeLimit}
      SELECT json_build_object('start', start, 'rows', count(*), 'until', coalesce(max(expires_at), 0))::text AS json
      FROM (SELECT ${start} AS start, expires_at FROM (
        SELECT substr(key, ${prefix.length + 1}) AS rest, expires_at FROM ${this.table}
        WHERE key COLLATE "C" >= ${literal(prefix)} AND key COLLATE "C" < ${literal(end)} LIMIT ${MAX_ROWS_LOOKED_AT}
      ) AS found) AS parted GROUP BY start`
  }

  /** Gives each of the keys whose row is locked, with the id of the transaction that holds it. */
  holders(keys: readonly string[]): string {
    const wanted = `FROM ${this.table} WHERE key = ANY (${array(keys, 'text')})`
    return `${this.begin}
      SELECT key::text, xmax::text AS holder ${wanted} AND key <> ALL (ARRAY(SELECT key ${wanted} FOR UPDATE SKIP LOCKED));
      ROLLBACK`
  }

  /** Writes one key if it is still as `read` found it, and the timeout has not passed. It changes one row or none. */
  swap({ key, value, expiresAt }: Put, read: Read): string {
    const [newValue, expiry] = [bytes(hex(value)), expiresAt ?? 'NULL']
    const inTime = `${NOW_MS} <= ${Number(read.now) + this.timeoutMs}`
    const change =
      read.stored === MISSING
        ? `INSERT INTO ${this.table} (key, value, expires_at) SELECT ${literal(key)}, ${newValue}, ${expiry}
           WHERE ${inTime} ON CONFLICT (key) DO NOTHING`
        : `UPDATE ${this.table} SET value = ${newValue}, expires_at = ${expiry}
           WHERE key = ${literal(key)} AND value = ${bytes(read.stored)} AND ${inTime}`
    return `${this.beginCharge} ${durably(read)} ${change}; COMMIT`
  }
}

/**
 * Hosted databases often grant each new table to a role that anyone on the internet can use. Row security would
 * still let that role truncate it, so every grant but the owner's is taken back.
 */
function revokeGrants(table: string): string {
  return `DECLARE created regclass := ${literal(table)}; other text;
    BEGIN
      FOR other IN SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = created AND grantee <> relowner
      LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', created, other);
      END LOOP;
    END`
}

function bytes(hexDigits: string): string {
  return `${literal(`\\x${hexDigits}`)}::bytea`
}

/** With `synchronous_commit` off, a crash would lose confirmed charges. Any other setting is the app's to choose. */
function durably({ durability }: Read): string {
  return durability === 'off' ? 'SET LOCAL synchronous_commit = local;' : ''
}
