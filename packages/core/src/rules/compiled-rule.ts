import type { Algorithm } from '../engine/algorithms/algorithm.js'
import { Bucket } from '../engine/algorithms/bucket.js'
import { calendarPeriods, type Period } from '../engine/algorithms/calendar.js'
import { Concurrency } from '../engine/algorithms/concurrency.js'
import { FixedWindow } from '../engine/algorithms/fixed-window.js'
import { evenPeriods } from '../engine/algorithms/periods.js'
import { SlidingLog } from '../engine/algorithms/sliding-log.js'
import { SlidingWindow } from '../engine/algorithms/sliding-window.js'

export const ALGORITHMS = [
  'sliding-window',
  'fixed-window',
  'sliding-log',
  'token-bucket',
  'leaky-bucket',
  'calendar',
  'concurrency',
] as const
export type AlgorithmName = (typeof ALGORITHMS)[number]

/** All that a store needs to know of a rule. Plain data, so it can travel to another process. */
export interface RuleSpec {
  /** Counters with the same id share state. Shared stores put it in keys, so it is stored data. */
  readonly id: string
  /** The rule's name, for messages. */
  readonly name: string
  readonly kind: AlgorithmName
  /** 0 for `calendar` and `concurrency`. */
  readonly windowMs: number
  readonly period: Period
  readonly timeZone: string
  readonly leaseMs: number
  /** The lockouts, in order. Empty for none. */
  readonly ladderMs: readonly number[]
  readonly shadow: boolean
}

/** Percent-encodes all but `A-Z a-z 0-9 _ . -`, by UTF-16 code unit. */
export function escapeName(name: string): string {
  return name.replace(/[^\w.-]/g, (character) => {
    const hex = character.charCodeAt(0).toString(16).toUpperCase()
    return hex.length <= 2 ? `%${hex.padStart(2, '0')}` : `%u${hex.padStart(4, '0')}`
  })
}

/** `limiter:rule:algorithm:span`. `rule` is already escaped; no part holds a colon or a brace. */
export function ruleId(limiter: string, rule: string, spec: Omit<RuleSpec, 'id'>): string {
  const span = spec.kind === 'calendar' ? `${spec.period}@${escapeName(spec.timeZone)}` : spec.windowMs
  return `${escapeName(limiter)}:${rule}:${spec.kind}:${span}`
}

function algorithmOf(spec: RuleSpec): Algorithm {
  switch (spec.kind) {
    case 'sliding-window':
      return new SlidingWindow(spec.windowMs)
    case 'fixed-window':
      return new FixedWindow(evenPeriods(spec.windowMs))
    case 'calendar':
      return new FixedWindow(calendarPeriods(spec.period, spec.timeZone))
    case 'sliding-log':
      return new SlidingLog(spec.windowMs)
    case 'token-bucket':
    case 'leaky-bucket':
      return new Bucket(spec.windowMs)
    case 'concurrency':
      return new Concurrency()
  }
}

/** A rule as stores see it: how it counts, and where one ledger keeps its keys. */
export class CompiledRule {
  readonly algorithm: Algorithm
  readonly shadow: boolean
  readonly queues: boolean
  readonly holdsSlots: boolean

  /** @param index what `StoreConnection.open` returned for `spec` */
  constructor(
    readonly spec: RuleSpec,
    readonly index: number,
  ) {
    this.algorithm = algorithmOf(spec)
    this.shadow = spec.shadow
    this.queues = spec.kind === 'leaky-bucket'
    this.holdsSlots = spec.kind === 'concurrency'
  }
}
