// An override as stores keep it. This is stored data, described in docs/internals/overrides-format.md.
import { hashOf } from '../rules/digests.js'

/** A limiter's overrides are spread over pages, so that a change rewrites and resends only one. */
export const PAGE_COUNT = 32

/** Exactly one of these is set, `label` aside. `digest` stands for a `key` that the store hashes. */
export interface StoredTarget {
  readonly key?: string | undefined
  readonly digest?: string | undefined
  /** What operators are shown for a digest. */
  readonly label?: string | undefined
  readonly ip?: string | undefined
  readonly everyone?: true | undefined
}

/** It has either `block`, or `limit` and `rule`. Limits are in units, and times in epoch ms. */
export interface StoredOverride extends StoredTarget {
  readonly rule?: string | undefined
  readonly limit?: number | undefined
  readonly burst?: number | undefined
  readonly block?: true | undefined
  readonly note?: string | undefined
  readonly setAt: number
  readonly expiresAt?: number | undefined
}

export type Page = readonly StoredOverride[]

/** A key and its digest are on one page, so turning `hashKeys` on or off loses nothing. */
export function pageOf({ key, digest, ip = '*' }: StoredTarget): number {
  const hash = digest ?? hashOf(key ?? ip)
  let sum = 0
  for (let i = 0; i < hash.length; i++) sum += hash.charCodeAt(i)
  return sum % PAGE_COUNT
}

export function isInForce({ expiresAt = Infinity }: StoredOverride, now: number): boolean {
  return now < expiresAt
}
