import type { Duration } from '../options/duration.js'
import type { Id } from '../rules/ids.js'

/** Whom an override is for. `Range` is `string` in adapters, and `never` where calls have no address. */
export type OverrideTarget<Range = never> = (
  | {
      id: Id
      /** Says that `id` is a digest, as `list` gives it. */
      hashed?: true | undefined
      /** What operators are shown for the id, as `list` gives it. */
      label?: string | undefined
      ip?: undefined
      everyone?: undefined
    }
  | { ip: Range; id?: undefined; everyone?: undefined }
  | { everyone: true; id?: undefined; ip?: undefined }
) & {
  /** Needed for a `limit` if there are several rules. With `block`, it only says whose id it is. */
  rule?: string | undefined
}

type Effect =
  | {
      /** `Infinity` lifts the rule. */
      limit: number
      /** For a bucket. Default: `limit`, but no more than the rule's own burst unless `limit` is a raise. */
      burst?: number | undefined
      block?: undefined
    }
  | { block: true; limit?: undefined; burst?: undefined }

export type NewOverride<Range = never> = OverrideTarget<Range> &
  Effect & {
    /** Default: until it is deleted. */
    duration?: Duration | undefined
    /** Up to 200 characters, for whoever finds it later. */
    note?: string | undefined
  }

export type ListedOverride<Range = never> = OverrideTarget<Range> &
  Effect & {
    id?: string | undefined
    note?: string
    /** Epoch ms. */
    setAt: number
    /** Epoch ms, or `undefined` if it lasts until it is deleted. */
    expiresAt: number | undefined
  }

/** Changes limits and blocks clients at run time, for every process on the store. Needs `overrides: true`. */
export interface Overrides<Range = never> {
  /**
   * Sets an override, in place of any for the same target and rule.
   *
   * @example
   * await limiter.overrides.set({ id: 'acme', rule: 'daily', limit: 50_000, duration: '7d' })
   */
  set(override: NewOverride<Range>): Promise<void>
  /** Resolves with whether there was one. It takes an item of `list` as it is. */
  delete(target: OverrideTarget<Range>): Promise<boolean>
  /** The overrides in force, oldest first. */
  list(): Promise<ListedOverride<Range>[]>
}
