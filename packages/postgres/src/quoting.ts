// How names and values are written into SQL.

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}

/** An `E` string means the same whatever `standard_conforming_strings` says. */
export function literal(text: string): string {
  return `E'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`
}

/** One literal for the whole list, so that `pg_stat_statements` sees one statement whatever its length. */
export function array(items: readonly (string | number | undefined)[], type: 'text' | 'bigint'): string {
  // Postgres and JSON quote and escape printable ASCII alike, and both spell a missing item `null`.
  return `${literal(`{${JSON.stringify(items).slice(1, -1)}}`)}::${type}[]`
}

export function hex(value: Uint8Array): string {
  return Buffer.from(value).toString('hex')
}
