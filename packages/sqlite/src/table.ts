// The table is stored data, described in docs/database-format.md.
import type { Write } from '@weirkit/store'
import { ROWS_PER_SWEEP } from '@weirkit/store/internal'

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

/** The store's table, which is created if need be. Use it inside a transaction. */
export class Table {
  private readonly select: Statement
  private readonly upsert: Statement
  private readonly remove: Statement
  private readonly removeExpired: Statement

  constructor(database: Database, name: string) {
    const table = identifier(name)
    database.exec(`
      CREATE TABLE IF NOT EXISTS ${table} (key TEXT PRIMARY KEY, value BLOB NOT NULL, expires_at INTEGER) WITHOUT ROWID;
      CREATE INDEX IF NOT EXISTS ${identifier(`${name}_expires_at`)} ON ${table} (expires_at)`)
    this.select = database.prepare(`SELECT CAST(value AS BLOB) FROM ${table} WHERE key = ?`)
    this.upsert = database.prepare(`INSERT INTO ${table} (key, value, expires_at) VALUES (?, ?, ?)
      ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at`)
    this.remove = database.prepare(`DELETE FROM ${table} WHERE key = ?`)
    this.removeExpired = database.prepare(`DELETE FROM ${table} WHERE key IN
      (SELECT key FROM ${table} WHERE expires_at <= ? LIMIT ${ROWS_PER_SWEEP})`)
  }

  read(key: string): Uint8Array | undefined {
    return firstValue(this.select, key) as Uint8Array | undefined
  }

  write(write: Write): void {
    if (write.value === undefined) this.remove.run(write.key)
    else this.upsert.run(write.key, write.value, write.expiresAt ?? null)
  }

  /** Deletes some of the rows that have expired, and returns how many. */
  sweep(now: number): number {
    return Number(this.removeExpired.run(now).changes)
  }
}

function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}
