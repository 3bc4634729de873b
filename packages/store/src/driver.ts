import { SetUpError } from '@weirkit/remote'

/** Keeps `value` under `key` until `expiresAt`, or for good without one. With no `value`, deletes the key. */
export type Write =
  { key: string; value: Uint8Array; expiresAt: number | undefined } | { key: string; value: undefined }

/** Keeps bytes in a database. It knows nothing of limits: `defineStore` makes a store of it. */
export interface StoreDriver {
  /** The store's name in warnings and metrics, such as `'mongodb'`. */
  readonly kind: string
  /**
   * Reads the keys, calls `update`, and applies what it returns, atomically.
   *
   * @param keys distinct, sorted, printable ASCII, and at most 255 characters each
   * @param update is synchronous, and may be called again after a conflict: the last call counts. It takes
   * a value for each key: `undefined` for a missing one, and either that or the value for an expired one.
   * `now` is the database's epoch ms, on which `expiresAt` is too. Without it the limiter's clock decides.
   * @param signal aborts when nobody waits any more
   */
  transact(
    keys: readonly string[],
    update: (values: readonly (Uint8Array | undefined)[], now?: number) => readonly Write[],
    signal: AbortSignal,
  ): Promise<void>
  /** Default 256. A decision takes one key for each rule, and throws if it needs more. */
  readonly maxKeysPerTransaction?: number | undefined
}

export const DEFAULT_KEYS_PER_TRANSACTION = 256

export const MAX_KEY_LENGTH = 255

export function brokenDriver(kind: string, problem: string, cause?: unknown): Error {
  return new SetUpError('WEIRKIT_BROKEN_DRIVER', `The ${kind} driver ${problem}`, cause)
}
