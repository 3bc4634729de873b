// The numbers that the script and its callers agree on. They are not stored, so they may change.
//
// KEYS is the request's receipt, then each key once. ARGV[1] is JSON:
//   [deadline, first epoch, rules, questions, operations]
// An operation is a verb and a count, then that many pairs of a key and a question, by position.
//
// The reply is Redis's time. Unless that is past the deadline, each operation's outcome follows:
// UNREADABLE and why; NEEDS_PERIOD and for what time; DONE; or for each check of a decision
//   reason (plus DETAILED), available, ms until reset, epoch (then: ms its key is ahead, delay in ms).
import type { Reason } from '@weirkit/core/internal'

export const CONSUME = 1
/** Part of a call, which another part may yet refuse: the delay reports `resetAt` before the charge. */
export const CONSUME_PART = 2
/** Part of a call, which another part is too costly for. */
export const REFUSE_PART = 3
export const PEEK = 4
export const ADJUST = 5
export const BAN = 6
export const RESET = 7
/** On no key: the request only writes its receipt. */
export const PROBE = 8

export const DONE = 0
export const UNREADABLE = -1
export const NEEDS_PERIOD = -2

export const REASONS: readonly (Reason | undefined)[] = [undefined, 'limit', 'too-costly', 'banned']
export const DETAILED = 4

/** What an operation says about one key, beside its rule. */
export interface Question {
  readonly limit?: number
  readonly capacity?: number
  readonly cost?: number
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
