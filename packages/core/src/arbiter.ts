import { type Decision, leadingCheck, Ruling, unlimited } from './decision.js'
import { codedError, messageOf, show } from './errors.js'
import { invalidOption, oneOf, optionalFunction, optionalName, type RawOptions } from './options/checks.js'
import { DAY_MS, parseDuration } from './options/duration.js'
import { escapeName, ruleId } from './rules/compiled-rule.js'
import type { RuleSettings } from './rules/parse.js'
import { OpenRule, type Policy } from './rules/policy.js'
import { type RuleCheck, resolveChecks } from './rules/resolve.js'
import { ignore, isPromise } from './runtime/promises.js'
import { Warnings } from './runtime/warnings.js'
import { REFUND_ALL } from './settlement.js'
import { memoryStore } from './stores/memory/store.js'
import type { ConnectableStore, StoreConnection } from './stores/store.js'

export const LIMITER_OPTIONS: readonly string[] = [
  'rules',
  'store',
  'clock',
  'whenDown',
  'onDecision',
  'onWarning',
]

const LONGEST_PERIOD_MS = { day: DAY_MS, week: 7 * DAY_MS, month: 31 * DAY_MS }

/** The stores that have an open limiter without a name. */
const hasUnnamed = new WeakSet<ConnectableStore>()

// Looks `Date.now` up each time, so it follows a test runner that fakes it later.
export const systemClock = (): number => Date.now()

function parseClock(value: unknown): () => number {
  const clock = optionalFunction<() => unknown>(value, 'clock')
  if (clock === undefined) return systemClock
  return () => {
    const now = clock()
    if (typeof now === 'number' && now >= 0 && now <= 4e15) return Math.floor(now)
    throw codedError('WEIRKIT_INVALID_CLOCK', `\`clock\` must return epoch milliseconds; got ${show(now)}.`)
  }
}

function parseStore(value: unknown = memoryStore()): ConnectableStore {
  if (typeof (value as Partial<ConnectableStore> | null)?.connect === 'function')
    return value as ConnectableStore
  throw invalidOption(
    'store',
    value,
    'a store from memoryStore(), redisStore(), threadStore() or clusterStore()',
  )
}

/**
 * @internal What every limiter and adapter is built on: it opens rules in one store, and takes a call
 * from subject to checks, to one store call, to a decision.
 */
export class Arbiter<S> {
  readonly name: string
  readonly ledger: StoreConnection
  readonly warnings: Warnings
  private readonly clock: () => number
  private readonly onDecision: ((decision: Decision, subject: S) => unknown) | undefined
  private claimed: ConnectableStore | undefined = undefined

  /** Runs `build` with a new arbiter, and leaves the store as it was if that throws. */
  static build<S, T>(options: RawOptions, build: (arbiter: Arbiter<S>) => T): T {
    const arbiter = new Arbiter<S>(options)
    try {
      return build(arbiter)
    } catch (error) {
      arbiter.close().catch(ignore)
      throw error
    }
  }

  private constructor(options: RawOptions) {
    const name = optionalName(options.name, 'name')
    const store = parseStore(options.store)
    const { whenDown: whenDownOption = 'local' } = options
    const whenDown = oneOf(whenDownOption, ['local', 'allow', 'deny'], 'whenDown')
    this.name = name ?? 'default'
    this.clock = parseClock(options.clock)
    this.onDecision = optionalFunction(options.onDecision, 'onDecision')
    this.warnings = new Warnings(optionalFunction(options.onWarning, 'onWarning'))
    if (name === undefined && hasUnnamed.has(store)) {
      throw codedError(
        'WEIRKIT_NAME_REQUIRED',
        'This store already has a limiter without a name, and two would share one budget. Give this one a `name`; to share on purpose, give both the same.',
      )
    }
    this.ledger = store.connect({ clock: this.clock, whenDown, warnings: this.warnings })
    if (name === undefined) {
      hasUnnamed.add(store)
      this.claimed = store
    }
  }

  /** @param scope keeps the rule apart from others of its name in this limiter */
  open(settings: RuleSettings<S>, scope?: string): OpenRule<S> {
    const { counting } = settings
    const spanMs = counting.kind === 'calendar' ? LONGEST_PERIOD_MS[counting.period] : counting.windowMs
    if ((counting.ladderMs.at(-1) ?? Infinity) < spanMs) {
      this.warnings.emit(
        'WEIRKIT_SHORT_BAN',
        `The last lockout of rule ${show(counting.name)} is shorter than its window. A lockout clears the count, so this loosens the limit. Make the last step of \`ban\` at least as long as the window.`,
      )
    }
    const place = (scope === undefined ? [counting.name] : [scope, counting.name]).map(escapeName).join('/')
    const id = ruleId(this.name, place, counting)
    return new OpenRule(this.ledger, { ...counting, id }, settings, undefined)
  }

  /** Gives `rule` a ceiling named `<rule>:<label>`, which never starts a lockout. */
  addCeiling(rule: OpenRule<S>, label: string, factor: number, key: (subject: S) => string | false): void {
    const id = rule.spec.id.replace(/^[^:]*:[^:]*/, (place) => `${place}+${label}`)
    const spec = { ...rule.spec, id, name: `${rule.name}:${label}`, ladderMs: [] }
    rule.ceiling = { rule: new OpenRule(this.ledger, spec, rule, rule), factor, key }
  }

  /** Makes no promise unless the store is remote or a function of the user's is async. */
  decide(policy: Policy<S>, subject: S, cost: number | undefined, peek: boolean): Ruling | Promise<Ruling> {
    const checks = resolveChecks(policy, subject, cost)
    return Array.isArray(checks)
      ? this.submit(checks, policy, subject, peek)
      : this.submitLater(checks, policy, subject, peek)
  }

  submit(checks: RuleCheck<S>[], policy: Policy<S>, subject: S, peek: boolean): Ruling | Promise<Ruling> {
    const answered = checks.length === 0 ? undefined : this.ledger.decide(checks, peek)
    return answered === undefined
      ? this.announce(checks, policy, subject, peek)
      : this.announceLater(answered, checks, policy, subject, peek)
  }

  /** The decision for a call that no rule is asked about. */
  unlimited(): Ruling {
    return new Ruling(unlimited(this.clock()), [], undefined)
  }

  async reset(rules: readonly OpenRule<S>[], key: string): Promise<void> {
    await Promise.all(rules.map((rule) => this.ledger.reset(rule, key)))
  }

  async ban(rules: readonly OpenRule<S>[], key: string, duration: unknown): Promise<void> {
    const durationMs = parseDuration(duration, 'duration')
    await Promise.all(rules.map((rule) => this.ledger.ban(rule, key, durationMs)))
  }

  async close(): Promise<void> {
    if (this.claimed) hasUnnamed.delete(this.claimed)
    this.claimed = undefined
    await this.ledger.close()
  }

  // Closures live in methods of their own: one in a hot method costs an allocation on every call.
  private submitLater(checks: Promise<RuleCheck<S>[]>, policy: Policy<S>, subject: S, peek: boolean) {
    return checks.then((ready) => this.submit(ready, policy, subject, peek))
  }

  private announceLater(answered: Promise<void>, ...call: Parameters<Arbiter<S>['announce']>) {
    return answered.then(() => this.announce(...call))
  }

  private announce(checks: RuleCheck<S>[], policy: Policy<S>, subject: S, peek: boolean): Ruling {
    const lead = leadingCheck(checks) ?? unlimited(this.clock())
    const ruling = new Ruling(lead, checks, peek ? undefined : policy)
    if (this.onDecision !== undefined && !peek) this.report(ruling, subject)
    return ruling
  }

  private report(ruling: Ruling, subject: S): void {
    try {
      const result = this.onDecision?.(ruling, subject)
      if (!isPromise(result)) return
      result.then(undefined, (error) => {
        this.warnings.once('WEIRKIT_CALLBACK_FAILED', `\`onDecision\` rejected: ${messageOf(error)}`, error)
      })
    } catch (error) {
      // The caller gets the error in place of the decision, so could never release what it took.
      Ruling.settleTo(ruling, REFUND_ALL)?.catch(ignore)
      throw error
    }
  }
}
