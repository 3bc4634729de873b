import { createHash } from 'node:crypto'
import { codedError, show } from '../errors.js'

/** What tells one client from another. `42` and `'42'` are the same client. */
export type Id = string | number

export const MAX_KEY_LENGTH = 128

const DIGEST_MARK = '~'

export function isId(value: unknown): value is Id {
  return typeof value === 'string' || Number.isFinite(value)
}

/** The key under which stores hold an id: the id itself, or a digest of a long one. */
export function storedKey(id: unknown, rule: string): string {
  if (typeof id !== 'string') return numberKey(id, rule)
  // An id that looks like a digest is digested too, so it can't pass for one.
  return id.length <= MAX_KEY_LENGTH && id[0] !== DIGEST_MARK ? id : digestOf(id)
}

export function digestOf(id: string): string {
  // UTF-8 would turn every lone surrogate into the same character.
  return DIGEST_MARK + createHash('sha256').update(id, 'utf16le').digest('base64url')
}

function numberKey(id: unknown, rule: string): string {
  if (isId(id)) return String(id)
  throw codedError(
    'WEIRKIT_INVALID_KEY',
    `The key for rule ${show(rule)} must be a string or a finite number; got ${show(id)}. Pass one, or give the rule a \`key\` function that returns one (or false, to skip the rule).`,
  )
}
