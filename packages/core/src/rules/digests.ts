// An operator may know a client only by the digest that the store keeps. These functions turn such a
// digest into a key that store calls take, and back.
import { codedError, show } from '../errors.js'
import { sha256 } from '../runtime/sha256.js'
import type { Client, ClientResolver } from './client-resolver.js'

/** Starts a key that is already hashed as `hashKeys` would. No client's own key starts so: see `storedKey`. */
const HASHED = '~~'

/** The digest in a key that is already hashed, which a store with `hashKeys` must not hash again. */
export function digestIn(key: string): string | undefined {
  return key.startsWith(HASHED) ? key.slice(HASHED.length) : undefined
}

/** What a store with `hashKeys` keeps in place of a key. */
export function hashOf(key: string): string {
  return digestIn(key) ?? sha256(key)
}

/** The key as a store with `hashKeys` is given it. */
export function hashedKey(key: string): string {
  return HASHED + hashOf(key)
}

/** The key of `{ id, hashed: true }`. A digest that starts with `~` is that of a long id, and a key as it is. */
export function keyOfDigest(digest: unknown): string {
  if (typeof digest === 'string' && /^~?[\w-]{43}$/.test(digest))
    return digest[0] === '~' ? digest : HASHED + digest
  throw codedError(
    'WEIRKIT_INVALID_KEY',
    `With \`hashed\`, the id must be a digest as \`overrides.list()\` gives it; got ${show(digest)}.`,
  )
}

/** Names the client that has a key. With `hides`, an id is given as its digest. */
export function clientOf<S>(key: string, resolver: ClientResolver<S>, hides: boolean): Client | undefined {
  const client = key[0] === '~' ? { id: digestIn(key) ?? key, hashed: true as const } : resolver.clientOf(key)
  return hides && client !== undefined && 'id' in client ? { id: hashOf(key), hashed: true } : client
}
