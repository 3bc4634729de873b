import type { StoreConnection } from '../stores/store.js'
import { CompiledRule, type RuleSpec } from './compiled-rule.js'
import type { RuleSettings } from './parse.js'
import type { Dynamic, KeyFunction } from './rule.js'

/** A second count beside a rule's own, under a broader key, at a multiple of its limit. */
export interface Ceiling<S> {
  readonly rule: OpenRule<S>
  readonly factor: number
  /** The broader key, or `false` where the ceiling isn't needed. */
  readonly key: (subject: S) => string | false
}

/** A rule that is ready to decide: its settings, and its place in a store. */
export class OpenRule<S = never> extends CompiledRule {
  readonly name: string
  readonly limit: Dynamic<S, number>
  readonly burst: Dynamic<S, number> | undefined
  readonly key: KeyFunction<S> | undefined
  readonly cost: Dynamic<S, number> | undefined
  ceiling: Ceiling<S> | undefined = undefined

  /** @param parent for a ceiling, the rule it belongs to */
  constructor(
    ledger: StoreConnection,
    spec: RuleSpec,
    settings: Omit<RuleSettings<S>, 'counting'>,
    readonly parent: OpenRule<S> | undefined,
  ) {
    super(spec, ledger.open(spec))
    this.name = spec.name
    this.limit = settings.limit
    this.burst = settings.burst
    this.key = settings.key
    this.cost = settings.cost
  }
}

/** The rules that a call is charged under, all or nothing, and what it costs unless told. */
export class Policy<S = never> {
  /** Whether anything in it is a function of the subject. */
  readonly dynamic: boolean
  /** Whether any rule may delay a call. */
  readonly queues: boolean

  constructor(
    readonly ledger: StoreConnection,
    readonly rules: readonly OpenRule<S>[],
    readonly cost: Dynamic<S, number>,
  ) {
    const values = rules.flatMap((rule) => [rule.key, rule.limit, rule.burst, rule.cost])
    this.queues = rules.some((rule) => rule.queues)
    this.dynamic = [cost, ...values].some((value) => typeof value === 'function')
  }
}
