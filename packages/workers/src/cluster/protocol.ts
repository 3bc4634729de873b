// What a worker and its primary say to each other. It must survive JSON, so it holds no Infinity and
// no undefined. Calls and answers are flat lists, mostly of small numbers, which serialize fastest.

import type { Check } from '@weirkit/core/internal'
import { isRecord } from '@weirkit/core/internal/options'
import type { KeyStatus, PageReply, PageRequest, Reason, RuleSpec } from '@weirkit/core/internal/stores'

/**
 * A restarted worker may run a newer weirkit than its primary. So this changes with anything in this file
 * that an older primary would misread.
 */
export const VERSION = 1

// Each call is one of these, its time, and then:
/** The number of checks, and each check. */
export const CONSUME = 0
export const PEEK = 1
/** A check, its `chargedAt` and `generation`, and the delta. */
export const ADJUST = 2
/** A rule and a key. */
export const RESET = 3
/** A rule, a key and a duration. */
export const BAN = 4

/** In place of a call's time: the primary is to read the system's clock. */
export const SYSTEM_TIME = -1

/** The `error` of a reply to an expired request, of which only the adjustments were carried out. */
export const TOO_LATE = 'The primary got to the call too late.'

export type Item = number | string

/**
 * What an operator asks for. It travels beside the calls, where a primary too old to know of it does
 * nothing, and goes on deciding.
 */
export type Operation =
  | { readonly kind: 'unban' | 'inspect'; readonly time: number; readonly rule: number; readonly key: string }
  | { readonly kind: 'overrides'; readonly request: PageRequest }

export type OperationResult = KeyStatus | PageReply

interface Envelope {
  readonly version: number
  /** Tells apart two copies of weirkit in one worker. */
  readonly link: string
  readonly batch: number
}

export interface Request extends Envelope {
  readonly weirkit: 'request'
  /** On the clock of `uptimeMs`. From then on nobody waits for the reply. */
  readonly expiresAt: number
  /** The rules that no reply has yet confirmed, numbered from `firstRule`. */
  readonly rules: readonly RuleSpec[]
  readonly firstRule: number
  readonly calls: readonly Item[]
  readonly operations?: readonly Operation[] | undefined
}

export interface Reply extends Envelope {
  readonly weirkit: 'reply'
  /** Why the batch was not carried out. Then there is nothing else. */
  readonly error?: string
  /** The answers' times count from this one. */
  readonly baseTime?: number
  readonly answers?: readonly number[]
  /** One for each operation. */
  readonly results?: readonly OperationResult[] | undefined
  /** The store's `maxKeys`, if it has had to forget a throttled key. */
  readonly fullAt?: number
}

export function isRequest(message: unknown): message is Request {
  return isRecord(message) && message.weirkit === 'request'
}

export function isReply(message: unknown): message is Reply {
  return isRecord(message) && message.weirkit === 'reply'
}

/** Takes the items of a list in order. */
export class Reader {
  private index = 0

  constructor(private readonly items: readonly Item[]) {}

  get done(): boolean {
    return this.index >= this.items.length
  }

  number(): number {
    return this.items[this.index++] as number
  }

  text(): string {
    return this.items[this.index++] as string
  }
}

export function writeCheck(calls: Item[], rule: number, check: Check): void {
  calls.push(rule, check.key, check.limit, check.capacity, check.cost)
}

const REASONS: readonly (Reason | undefined)[] = [undefined, 'limit', 'too-costly', 'banned']
const NEVER = -1

export function writeAnswer(answers: number[], check: Check, baseTime: number): void {
  const { decidedAt, retryAfterMs } = check
  answers.push(
    REASONS.indexOf(check.reason),
    check.available,
    decidedAt - baseTime,
    check.resetAt - decidedAt,
    retryAfterMs === Infinity ? NEVER : retryAfterMs,
    check.delayMs,
    check.chargedAt - decidedAt,
    check.generation,
  )
}

export function readAnswer(answers: Reader, check: Check, baseTime: number): void {
  check.reason = REASONS[answers.number()]
  check.available = answers.number()
  check.decidedAt = baseTime + answers.number()
  check.resetAt = check.decidedAt + answers.number()
  const retryAfterMs = answers.number()
  check.retryAfterMs = retryAfterMs === NEVER ? Infinity : retryAfterMs
  check.delayMs = answers.number()
  check.chargedAt = check.decidedAt + answers.number()
  check.generation = answers.number()
}
