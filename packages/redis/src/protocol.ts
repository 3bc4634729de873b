// The numbers that the script and its callers agree on. They are not stored, so they may change.
//
// KEYS is the request's receipt, then each key once.
// ARGV[1] is JSON: [deadline, id, how long to keep the receipt, ...operations]. An operation says what
//   to do to a key, and many keys can share one: [verb, algorithm, window or lease in ms, limit,
//   capacity, cost, options?].
// ARGV[2] is the commands, one byte for each number: a count, then that many pairs of a key and an
//   operation, by position.
//
// The reply is Redis's time. Unless the request is late, the outcomes follow, each one of:
//   spent × SHORT_GENERATIONS + generation    a check that passed
//   ANSWER − reason, available, generation, ms its key is ahead, delay in ms
//   DONE, or LEASE_LOST
//   DONE, spent, resetAt, bannedUntil         under INSPECT
//   FAILED, why                               in place of the whole command
//   AGAIN, a time or 0                        likewise; a calendar needs the period around that time
// A check that doesn't reset when the last one did is preceded by RESETS_IN − the ms until its reset.
// Under CONSUME_PART, each check's outcome is followed by the ms until its reset before the charge.
import type { Reason } from '@weirkit/core/internal/stores'

/** The verbs. Those up to `PEEK` decide, and are the modes of core's `DecideCommand`. */
export const CONSUME = 1
export const CONSUME_PART = 2
export const REFUSE_PART = 3
export const PEEK = 4
export const ADJUST = 5
export const LEASE = 6
export const BAN = 7
export const RESET = 8
export const UNBAN = 9
export const INSPECT = 10

export const HEADER_LENGTH = 3

/** The most keys that the commands of a request may name, so that every position is an ASCII byte. */
export const MAX_KEYS: number = 127 - HEADER_LENGTH

/** The generations that a request hands out begin at its id, wrapped at this. Ids only rise. */
export const GENERATIONS: number = 2 ** 24

/** An answer fits in one number while its generation and what is spent are below these. */
export const SHORT_GENERATIONS: number = 2 * GENERATIONS
export const SHORT_AMOUNTS: number = 2 ** 52 / SHORT_GENERATIONS

export const DONE = -1
export const LEASE_LOST = -2
export const FAILED = -3
export const AGAIN = -4
export const ANSWER = -5
export const RESETS_IN = -10

export const REASONS: readonly (Reason | undefined)[] = [undefined, 'limit', 'too-costly', 'banned']

/** What only some operations have to say. */
export interface OperationOptions {
  readonly shadow?: boolean
  readonly ladderMs?: readonly number[]
  /** A calendar's periods, as a flat list of starts and ends. */
  readonly periods?: readonly number[]
  /** The name of a lease, and the fields of core's `LeaseCommand`. */
  readonly holder?: string
  readonly amount?: number
  readonly earlierAmounts?: readonly number[]
  /** The change to a charge, and that charge's receipt. */
  readonly delta?: number
  readonly chargedAt?: number
  readonly generation?: number
  readonly durationMs?: number
}

/** The numbers of a check. */
export interface Amounts {
  readonly limit: number
  readonly capacity: number
  readonly cost: number
}
