import { isRecord, type RawOptions } from '../library.js'
import { decoded, type LoggedText } from './span.js'

export const NO_STATUS = 0

/** One request, as any format tells it. */
export interface Entry {
  readonly at: number
  /** Where the connection came from. Some servers log the X-Forwarded-For list in its place. */
  readonly address: LoggedText
  /** X-Forwarded-For. */
  readonly forwarded: string | undefined
  /** The method, a space and the URL. Anything after a second space is ignored. */
  readonly request: LoggedText
  status: number
  /** Everything on the line, by name. */
  readonly fields: RawOptions
  /** The request's headers, as far as they were logged, by their names in lower case. */
  headers(): Record<string, string>
  /** One of those, without the work of finding them all where the format can't have it. */
  header(name: string): string | undefined
}

/** Why a line can't be read. */
export const SKIP_REASONS = {
  format: 'not a known format',
  json: 'not valid JSON',
  array: 'a JSON array, not JSON lines',
  time: 'no readable time',
  address: 'no client address',
  cut: 'cut short',
  request: 'not an HTTP request',
  long: 'longer than 1 MB',
} as const
export type SkipReason = keyof typeof SKIP_REASONS

/** A logged value as text. `undefined` for the ways that logs have of saying "none". */
export function textIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value === '' || value === '-' ? undefined : value
  if (typeof value === 'number') return String(value)
  return Array.isArray(value)
    ? textIn(value.filter((each) => typeof each !== 'object').join(', '))
    : undefined
}

/** The field called `name`, where dots may step into objects and case needn't match. */
export function fieldOf(fields: unknown, name: string): unknown {
  if (!isRecord(fields)) return undefined
  if (Object.hasOwn(fields, name)) return fields[name]
  for (let dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
    const inner = fieldOf(fields[name.slice(0, dot)], name.slice(dot + 1))
    if (inner !== undefined) return inner
  }
  const lower = name.toLowerCase()
  for (const key in fields) if (key.length === name.length && key.toLowerCase() === lower) return fields[key]
  return undefined
}

/** The client's address behind that many proxies. Like a framework, it counts from the right. */
export function clientAddress(entry: Entry, proxies: number): string {
  const list = (proxies > 0 ? entry.forwarded : undefined) ?? decoded(entry.address)
  if (!list.includes(',')) return list.trim()
  const hops = list.split(',')
  return hops[Math.max(hops.length - Math.max(proxies, 1), 0)]!.trim()
}
