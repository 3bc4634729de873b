import { LimiterDecision } from './decision.js'
import { type Adjustment, type Check, isBanCheck } from './engine/check.js'
import { codedError, messageOf } from './errors.js'
import { type Observer, withObserver } from './observer.js'
import { oneOf, optionalBoolean, optionalFunction, optionalName, type RawOptions } from './options/checks.js'
import { parseDuration } from './options/duration.js'
import { OverrideLookup } from './overrides/lookup.js'
import { shownChecks } from './rules/ban-check.js'
import { CallbackCache } from './rules/callback-cache.js'
import { CompiledRule } from './rules/compiled-rule.js'
import type { Target } from './rules/directory.js'
import { ruleId } from './rules/ids.js'
import { MAX_LOG_LIMIT, type ParsedRule } from './rules/parse.js'
import { Policy } from './rules/policy.js'
import { callAmountOf, keyOf, resolveChecks } from './rules/resolve.js'
import type { Dynamic } from './rules/rule.js'
import { type Clock, checkedClock, systemClock } from './runtime/clock.js'
import { andThen, ignore, isPromise, type MaybePromise } from './runtime/promises.js'
import { Warnings } from './runtime/warnings.js'
import { REFUND_ALL } from './settlement.js'
import { claimUnnamed, parseStore } from './stores/connect.js'
import type { StoreConnection } from './stores/store.js'

export const LIMITER_OPTIONS: readonly string[] = [
  'rules',
  'mode',
  'overrides',
  'store',
  'clock',
  'whenDown',
  'onDecision',
  'onWarning',
]

export type Mode = 'enforce' | 'shadow' | 'off'

export type Verb = 'consume' | 'consumeSync' | 'peek'

/** What a limiter tells the calls that wait in it. */
export interface RefundListener {
  /** Something has been given back to a key, or it has been reset. */
  refunded(rule: CompiledRule, key: string): void
  /** Ends every call. If the store is still answering some, it resolves when those have been refunded. */
  close(): Promise<unknown> | undefined
}

function notSync(cause: string): Error {
  return codedError('WEIRKIT_NOT_SYNC', `consumeSync can't wait for ${cause}. Use \`await consume()\`.`)
}

/** @internal What `createLimiter` and every adapter are built on. It owns one connection to a store. */
export class LimiterCore<S> {
  readonly name: string
  readonly mode: Mode
  readonly warnings: Warnings
  readonly store: StoreConnection
  readonly storeKind: string
  readonly hashesKeys: boolean
  readonly clock: Clock
  readonly createdAt: number = Date.now()
  readonly hasOverrides: boolean
  /** `undefined` without `overrides: true`, and in a limiter that is off. */
  readonly overrides: OverrideLookup<S> | undefined
  /** Set once a call may wait. */
  scheduler: RefundListener | undefined = undefined
  /** Set by `limitFetch`, whose calls also wait outside the scheduler. */
  onClose: (() => void) | undefined = undefined
  closed = false
  private onDecision: ((decision: LimiterDecision, subject: S) => unknown) | undefined
  private releaseUnnamed: (() => void) | undefined

  /** Runs `build` with a new core, and leaves the store as it was if that throws. */
  static build<S, T>(options: RawOptions, build: (core: LimiterCore<S>) => T): T {
    const core = new LimiterCore<S>(options)
    try {
      return build(core)
    } catch (error) {
      core.close().catch(ignore)
      throw error
    }
  }

  private constructor(options: RawOptions) {
    const name = optionalName(options.name, 'name')
    const store = parseStore(options.store)
    const { whenDown: whenDownOption = 'local', mode = 'enforce' } = options
    const whenDown = oneOf(whenDownOption, ['local', 'allow', 'deny'], 'whenDown')
    const clock = optionalFunction<() => unknown>(options.clock, 'clock')
    this.name = name ?? 'default'
    this.mode = oneOf(mode, ['enforce', 'shadow', 'off'], 'mode')
    this.clock = clock === undefined || this.mode === 'off' ? systemClock : checkedClock(clock)
    this.onDecision = optionalFunction(options.onDecision, 'onDecision')
    this.warnings = new Warnings(optionalFunction(options.onWarning, 'onWarning'))
    this.hasOverrides = optionalBoolean(options.overrides, 'overrides') ?? false
    this.storeKind = store.kind
    this.releaseUnnamed = name === undefined ? claimUnnamed(store) : undefined
    let connection: StoreConnection | undefined
    try {
      connection = store.connect({ clock: this.clock, whenDown, warnings: this.warnings })
      const source = this.hasOverrides ? connection.overrides(this.name) : undefined
      this.overrides =
        source && this.mode !== 'off'
          ? new OverrideLookup(
              source,
              connection.maxLogLimit ?? MAX_LOG_LIMIT,
              this.clock,
              this.warnings,
              this.mode === 'enforce',
            )
          : undefined
    } catch (error) {
      this.releaseUnnamed?.()
      connection?.close()
      throw error
    }
    this.store = connection
    this.hashesKeys = connection.hashesKeys ?? false
  }

  observe(observer: Observer): void {
    this.onDecision = withObserver(this.onDecision, observer, this.clock)
  }

  /** Gives a rule its id and its place in the store. */
  compile(rule: ParsedRule<S>, scope?: string, variant?: string): CompiledRule<S> {
    const { name } = rule.spec
    const id = ruleId(this.name, rule.spec, { scope, variant })
    const shadow = rule.spec.shadow || this.mode === 'shadow'
    const spec = { ...rule.spec, id, shadow, name: variant === undefined ? name : `${name}:${variant}` }
    return new CompiledRule(
      spec,
      this.store.open(spec, typeof rule.limit === 'number' ? rule.limit : undefined),
      rule,
    )
  }

  policy(rules: readonly CompiledRule<S>[], cost: Dynamic<S, number>): Policy<S> {
    const hasShortCut = this.mode !== 'off' && this.store.chargeIfRoom !== undefined
    return new Policy(this, rules, cost, hasShortCut, this.overrides !== undefined)
  }

  /**
   * Takes a call from its subject to checks, to one call of the store, to a decision. It makes no
   * promise unless the store is remote or a function of the user's is async.
   *
   * @param replaced an earlier decision about the same call, which is refunded first
   */
  decide(
    policy: Policy<S>,
    subject: S,
    cost: number | undefined,
    verb: Verb,
    replaced?: LimiterDecision,
  ): MaybePromise<LimiterDecision> {
    const cache = policy.hasCallbacks ? new CallbackCache(subject) : undefined
    const quick = policy.plain && verb !== 'peek' && replaced === undefined
    return (
      (quick && this.admitIfRoom(policy, subject, cost, cache)) ||
      this.decideFully(policy, subject, cost, verb, replaced, cache)
    )
  }

  /** Most calls are one more from a known client under one fixed limit. Those need no `Check`. */
  private admitIfRoom(
    policy: Policy<S>,
    subject: S,
    cost: number | undefined,
    cache: CallbackCache<S> | undefined,
  ) {
    const { rules } = policy
    const amount = callAmountOf(policy, cost, cache)
    const key = keyOf(rules[0]!, subject, cache)
    if (
      key === undefined ||
      amount === 0 ||
      this.overrides?.coversAddress(subject) ||
      (rules.length > 1 && keyOf(rules[1]!, subject, cache) !== undefined)
    )
      return undefined
    const receipt = this.store.chargeIfRoom!(rules[0]!, key, amount, this.overrides)
    if (receipt === undefined) return undefined
    const decision = LimiterDecision.ofReceipt(receipt, policy)
    if (this.onDecision !== undefined) this.report(decision, subject)
    return decision
  }

  private decideFully(
    policy: Policy<S>,
    subject: S,
    cost: number | undefined,
    verb: Verb,
    replaced: LimiterDecision | undefined,
    cache: CallbackCache<S> | undefined,
  ): MaybePromise<LimiterDecision> {
    if (this.mode === 'off') return this.unlimited()
    if (verb === 'consumeSync' && this.store.remote) throw notSync('a remote store')
    let checks = resolveChecks(policy, subject, cost, cache)
    const pending =
      cache?.takePending() ??
      this.overrides?.source.ready() ??
      (replaced && LimiterDecision.settleTo(replaced, REFUND_ALL))
    if (pending !== undefined) return this.decideAfter(pending, policy, subject, cost, verb, replaced, cache)
    if (this.overrides !== undefined) {
      const overridden = this.overrides.apply(checks, subject)
      if (typeof overridden === 'number') return this.block(subject, overridden, verb)
      checks = overridden
    }

    const onlyReads = verb === 'peek' || (policy.mayBeUnlimited && checks.every(isBanCheck))
    const answered = checks.length === 0 ? undefined : this.store.decide(checks, onlyReads)
    if (answered !== undefined) return this.concludeAfter(answered, checks, policy, subject, verb)
    return this.conclude(checks, policy, subject, verb)
  }

  /** Refuses a blocked client, whatever the rules say. */
  block(subject: S, waitMs: number, verb: Verb): LimiterDecision {
    const decision = LimiterDecision.ofBlock(waitMs, this.clock())
    if (verb !== 'peek') this.report(decision, subject)
    return decision
  }

  /** The decision for a call that no rule is asked about. */
  unlimited(): LimiterDecision {
    return LimiterDecision.ofChecks([], undefined, this.clock)
  }

  /** Settles charges in the store, and then wakes the calls that wait for what was given back. */
  adjust(adjustments: readonly Adjustment[]): void | Promise<void> {
    const adjusted = this.store.adjust(adjustments)
    return this.scheduler === undefined ? adjusted : andThen(adjusted, this.announceRefunds, adjustments)
  }

  private readonly announceRefunds = (_: unknown, adjustments: readonly Adjustment[]): void => {
    for (const { check, delta } of adjustments) if (delta < 0) this.scheduler?.refunded(check.rule, check.key)
  }

  async reset({ rules, key }: Target): Promise<void> {
    if (this.mode !== 'off') await Promise.all(rules.map((rule) => this.store.reset(rule, key)))
    for (const rule of rules) this.scheduler?.refunded(rule, key)
  }

  async ban({ rules, key }: Target, duration: unknown): Promise<void> {
    const durationMs = parseDuration(duration, 'duration')
    if (this.mode !== 'off') await Promise.all(rules.map((rule) => this.store.ban(rule, key, durationMs)))
  }

  async unban({ rules, key }: Target): Promise<void> {
    if (this.mode !== 'off') await Promise.all(rules.map((rule) => this.store.unban(rule, key)))
    for (const rule of rules) this.scheduler?.refunded(rule, key)
  }

  async close(): Promise<void> {
    this.releaseUnnamed?.()
    this.releaseUnnamed = undefined
    this.closed = true
    this.onClose?.()
    const refunds = this.scheduler?.close()
    if (refunds !== undefined) await refunds
    await this.store.close()
  }

  // The next two are apart from `decideFully` because a closure in it would cost every call an allocation.
  private decideAfter(pending: Promise<unknown>, ...call: Parameters<LimiterCore<S>['decideFully']>) {
    if (call[3] === 'consumeSync') throw notSync('an async key, limit or cost')
    return pending.then(() => this.decideFully(...call))
  }

  private concludeAfter(answered: Promise<void>, ...call: Parameters<LimiterCore<S>['conclude']>) {
    return answered.then(() => this.conclude(...call))
  }

  private conclude(checks: Check[], policy: Policy<S>, subject: S, verb: Verb): LimiterDecision {
    const decision = this.decisionOf(checks, policy, verb)
    if (this.onDecision !== undefined && verb !== 'peek') this.report(decision, subject)
    return decision
  }

  /** @param checks answered by the store */
  decisionOf(checks: readonly Check[], policy: Policy<S>, verb: Verb = 'consume'): LimiterDecision {
    const shown = policy.mayBeUnlimited && checks.some(isBanCheck) ? shownChecks(checks) : checks
    const decision = LimiterDecision.ofChecks(shown, verb === 'peek' ? undefined : policy, this.clock)
    if (shown !== checks) decision.degraded = checks.some((check) => check.degraded)
    return decision
  }

  /** Tells `onDecision`. If that throws, the decision is refunded and the error passed on. */
  report(decision: LimiterDecision, subject: S): void {
    try {
      const result = this.onDecision?.(decision, subject)
      if (!isPromise(result)) return
      result.then(undefined, (error) => {
        this.warnings.once('WEIRKIT_CALLBACK_FAILED', `\`onDecision\` rejected: ${messageOf(error)}`, error)
      })
    } catch (error) {
      // The caller gets the error in place of the decision, so it could never release what it took.
      LimiterDecision.settleTo(decision, REFUND_ALL)?.catch(ignore)
      throw error
    }
  }
}
