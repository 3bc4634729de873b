// The table is stored data, described in docs/internals/database-format.md.
import type { Write } from '@weirkit/store'
import {
  checkShape,
  IS_OURS,
  type KeyGroup,
  MAX_ROWS_LOOKED_AT,
  ROWS_PER_SWEEP,
  type Shape,
} from '@weirkit/store/internal'

/** What `node:sqlite` and better-sqlite3 have in common. */
export interface Database {
  exec(sql: string): unknown
  prepare(sql: string): Statement
}

type Parameter = string | number | Uint8Array | null

interface Statement {
  get(...parameters: Parameter[]): unknown
  run(...parameters: Parameter[]): { readonly changes: number | bigint }
}

/** The one column of a query's first row. A database may be set to give rows as arrays or as objects. */
export function firstValue(statement: Statement, ...parameters: Parameter[]): unknown {
  return Object.values(statement.get(...parameters) ?? [])[0]
}

/** SQLite accepts any name for a type, and decides how to treat a column by what that name contains. */
const SHAPE: Shape = {
  key: { type: 'TEXT', accepts: /CHAR|CLOB|TEXT/i, holdsNulls: false },
  value: { type: 'BLOB', accepts: /BLOB|^$/i, holdsNulls: false },
  expires_at: { type: 'INTEGER', accepts: /INT/i, holdsNulls: true },
}

/** The table's columns, as JSON. Only the index of the primary key shows a collation. */
const COLUMNS = `SELECT json_group_array(json_object(
    'name', lower(c.name), 'type', c.type, 'notNull', c."notnull", 'inPrimaryKey', c.pk > 0,
    'comparesLoosely', EXISTS (SELECT 1 FROM pragma_index_list(c.arg) i, pragma_index_xinfo(i.name) x
      WHERE i.origin = 'pk' AND x.key AND x.cid = c.cid AND upper(x.coll) <> 'BINARY')))
  FROM pragma_table_xinfo(?) c`

/** The store's table, which is created if need be. Use it inside a transaction. */
export class Table {
  private readonly definition: string
  private readonly columns: Statement
  private readonly select: Statement
  private readonly upsert: Statement
  private readonly remove: Statement
  private readonly removeExpired: Statement
  private readonly groups: Statement

  constructor(
    database: Database,
    private readonly name: string,
  ) {
    const table = identifier(name)
    const createTable = `CREATE TABLE IF NOT EXISTS ${table} (key TEXT PRIMARY KEY, value BLOB NOT NULL, expires_at INTEGER) WITHOUT ROWID;`
    const createIndex = `CREATE INDEX IF NOT EXISTS ${identifier(`${name}_expires_at`)} ON ${table} (expires_at);`
    this.definition = `${createTable} ${createIndex}`
    this.columns = database.prepare(COLUMNS)
    database.exec(createTable)
    this.checkShape()
    database.exec(createIndex)
    this.select = database.prepare(`SELECT CAST(value AS BLOB) FROM ${table} WHERE key = ?`)
    // Without the alias, a table named `excluded` would keep its old values.
    this.upsert = database.prepare(`INSERT INTO ${table} AS stored (key, value, expires_at) VALUES (?, ?, ?)
      ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at`)
    this.remove = database.prepare(`DELETE FROM ${table} WHERE key = ?`)
    this.removeExpired = database.prepare(`DELETE FROM ${table} WHERE key IN
      (SELECT key FROM ${table} WHERE expires_at <= ? AND ${IS_OURS} LIMIT ${ROWS_PER_SWEEP})`)
    this.groups = database.prepare(`WITH
      found AS (SELECT substr(key, ?) AS rest, expires_at FROM ${table} WHERE key >= ? AND key < ? LIMIT ${MAX_ROWS_LOOKED_AT}),
      parted AS (SELECT *, instr(rest, ':') + instr(substr(rest, instr(rest, ':') + 1), ':') AS colon FROM found),
      grouped AS (SELECT substr(rest, 1, colon + (substr(rest, colon + 1, 1) = '~')) AS start, count(*) AS size,
        coalesce(max(expires_at), 0) AS latest FROM parted GROUP BY start)
      SELECT json_group_array(json_object('start', start, 'rows', size, 'until', latest)) FROM grouped`)
  }

  read(key: string): Uint8Array | undefined {
    return firstValue(this.select, key) as Uint8Array | undefined
  }

  write(write: Write): void {
    if (write.value === undefined) this.remove.run(write.key)
    else this.upsert.run(write.key, write.value, write.expiresAt ?? null)
  }

  look(prefix: string, end: string): KeyGroup[] {
    return JSON.parse(firstValue(this.groups, prefix.length + 1, prefix, end) as string)
  }

  /** Deletes some of the rows that have expired, and returns how many. */
  sweep(now: number): number {
    // A migration may have replaced the table since it was opened.
    this.checkShape()
    return Number(this.removeExpired.run(now).changes)
  }

  private checkShape(): void {
    checkShape(this.name, JSON.parse(firstValue(this.columns, this.name) as string), SHAPE, this.definition)
  }
}

function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}
