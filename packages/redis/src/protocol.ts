// The numbers that the script and its callers agree on. They are not stored, so they may change.
//
// KEYS is the request's receipt, then each key once.
// ARGV[1] is JSON: [deadline, id, how long to keep the receipt, ...questions]. A question is
//   [verb, kind, window or lease in ms, limit, capacity, cost, particulars?].
// ARGV[2] is the operations, one byte for each number: a count, then that many pairs of a key and a
//   question, by position.
//
// The reply is Redis's time. Unless the request is late, the outcomes follow, each one of:
//   spent × BRIEF_EPOCHS + epoch      a check that passed, and resets when the last one did
//   ANSWER − reason, available, epoch, ms until reset, ms its key is ahead, delay in ms
//   DONE
//   UNREADABLE, why                   in place of the whole operation
//   NEEDS_PERIOD, for what time       likewise
import type { Reason } from '@weirkit/core/internal/stores'

export const CONSUME = 1
/** Part of a call, which another part may yet refuse: the delay reports `resetAt` before the charge. */
export const CONSUME_PART = 2
/** Part of a call, which another part is too costly for. */
export const REFUSE_PART = 3
export const PEEK = 4
export const ADJUST = 5
export const BAN = 6
export const RESET = 7

export const HEADER_LENGTH = 3

/** The most keys that the operations of a request may name, so that every position is an ASCII byte. */
export const MAX_STEPS: number = 127 - HEADER_LENGTH

/** The epochs that a request hands out begin at its id, wrapped at this. Ids only rise. */
export const EPOCHS: number = 2 ** 24

/** An answer fits in one number while its epoch and what is spent are below these. */
export const BRIEF_EPOCHS: number = 2 * EPOCHS
export const BRIEF_AMOUNTS: number = 2 ** 52 / BRIEF_EPOCHS

export const DONE = -1
export const UNREADABLE = -2
export const NEEDS_PERIOD = -3
export const ANSWER = -4

export const REASONS: readonly (Reason | undefined)[] = [undefined, 'limit', 'too-costly', 'banned']

/** What only some questions have to say. */
export interface Particulars {
  readonly shadow?: boolean
  readonly ladderMs?: readonly number[]
  /** A calendar's periods, as a flat list of starts and ends. */
  readonly periods?: readonly number[]
  /** Who takes or holds slots. */
  readonly holder?: string
  /** The slots to hold from now on, and the amounts at which they may stand. */
  readonly amount?: number
  readonly earlierAmounts?: readonly number[]
  readonly delta?: number
  readonly chargedAt?: number
  readonly epoch?: number
  readonly durationMs?: number
}

/** The numbers of a check. */
export interface Amounts {
  readonly limit: number
  readonly capacity: number
  readonly cost: number
}
