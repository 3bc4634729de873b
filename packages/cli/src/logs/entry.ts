import { isRecord, type RawOptions } from '@weirkit/core/internal'

export const NO_STATUS = 0

/** One request, as any format tells it. */
export interface Entry {
  readonly at: number
  /** The peer, or a list like that of X-Forwarded-For where that is logged in its place. */
  readonly address: string
  /** X-Forwarded-For. */
  readonly forwarded: string | undefined
  readonly method: string
  readonly url: string
  status: number
  /** Everything on the line, by name. */
  readonly fields: RawOptions
  /** The request's headers, as far as they were logged, by their names in lower case. */
  headers(): Record<string, string>
}

/** Why a line can't be read. */
export const FLAWS = {
  format: 'not a known format',
  json: 'not valid JSON',
  array: 'a JSON array, not JSON lines',
  time: 'no readable time',
  address: 'no client address',
  cut: 'cut short',
  request: 'not an HTTP request',
  long: 'longer than 1 MB',
} as const
export type Flaw = keyof typeof FLAWS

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
export function clientAddress({ address, forwarded }: Entry, proxies: number): string {
  const list = (proxies > 0 ? forwarded : undefined) ?? address
  if (!list.includes(',')) return list.trim()
  const hops = list.split(',')
  return hops[Math.max(hops.length - Math.max(proxies, 1), 0)]!.trim()
}
