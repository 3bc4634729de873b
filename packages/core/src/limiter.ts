import { Arbiter, LIMITER_OPTIONS } from './arbiter.js'
import type { Decision } from './decision.js'
import { type CodedError, codedError, show } from './errors.js'
import { optionalFunction, readOptions } from './options/checks.js'
import type { Duration } from './options/duration.js'
import { type Id, storedKey } from './rules/ids.js'
import { declaredRules, parseCost, parseRule, RULE_OPTIONS } from './rules/parse.js'
import { Policy } from './rules/policy.js'
import { resolveChecks } from './rules/resolve.js'
import type { Dynamic, KeyFunction, NoQuota, Rule } from './rules/rule.js'
import { ignore } from './runtime/promises.js'
import { ruleNamed } from './settlement.js'
import type { Store, WhenDown } from './stores/store.js'

/** The options that belong to a limiter as a whole, whatever its rules. */
export interface SharedOptions<S> {
  /** Default: a `memoryStore()` of its own. */
  store?: Store | undefined
  /** Epoch ms. Default `Date.now`. Redis keeps its own time. */
  clock?: (() => number) | undefined
  /** What to do when a remote store can't answer. Default `'local'`. */
  whenDown?: WhenDown | undefined
  /** Called with every decision but a peek's. */
  onDecision?: ((decision: Decision, subject: S) => void) | undefined
  /** Called once for each cause. Default `process.emitWarning`. */
  onWarning?: ((warning: CodedError) => void) | undefined
}

interface RuleList<S> extends NoQuota {
  /** Limiters of the same name on the same store share a budget. */
  name?: string | undefined
  /** The default key of the rules. */
  key?: KeyFunction<S> | undefined
  /** The default cost of a call. */
  cost?: Dynamic<S, number> | undefined
  /** Up to 16 rules, charged all or not at all. */
  rules: readonly Rule<S>[]
}

export type LimiterOptions<S = string> = ((Rule<S> & { rules?: never }) | RuleList<S>) & SharedOptions<S>

export interface Limiter<S = string> {
  /** Charges `cost` (default 1) if every rule has room. A refusal resolves, and costs nothing. */
  consume(subject: S, cost?: number): Promise<Decision>
  /** The same without a promise. Throws with a remote store or an async callback. */
  consumeSync(subject: S, cost?: number): Decision
  /** Would it pass? Changes nothing. */
  peek(subject: S, cost?: number): Promise<Decision>
  /** Forgets a key's counts and bans, under one rule or all. */
  reset(key: Id, rule?: string): Promise<void>
  /** Refuses a key for a while, under one rule or all. */
  ban(key: Id, duration: Duration, rule?: string): Promise<void>
  /** Stops background work. Optional: no timer keeps a process alive. */
  close(): Promise<void>
}

/** Throws unless the rules find their keys in one way: user 42 is not organisation 42. */
export function requireOneKey(rules: readonly { name: string; key: unknown }[]): void {
  const other = rules.find((rule) => rule.key !== rules[0]?.key)
  if (other === undefined) return
  throw codedError(
    'WEIRKIT_AMBIGUOUS_KEY',
    `Rules ${show(rules[0]?.name)} and ${show(other.name)} have different keys, so one id could mean two clients. Pass the name of the rule as the last argument.`,
  )
}

function notSync(cause: string): CodedError {
  return codedError('WEIRKIT_NOT_SYNC', `consumeSync can't wait for ${cause}. Use \`await consume()\`.`)
}

/**
 * Builds a limiter. With no options it allows each key 100 units a minute.
 *
 * @example
 * const limiter = createLimiter({ limit: 5, window: '10s' })
 * const { allowed, retryAfterMs } = await limiter.consume('user-42')
 */
export function createLimiter<S = string>(options: LimiterOptions<S> = {}): Limiter<S> {
  const given = readOptions(options, [...RULE_OPTIONS, ...LIMITER_OPTIONS])
  return Arbiter.build(given, (arbiter: Arbiter<S>): Limiter<S> => {
    const defaultKey = optionalFunction<KeyFunction<S>>(given.key, 'key')
    const rules = declaredRules(given, '', arbiter.name)
      .map((declared) => parseRule<S>(declared))
      .map((settings) => arbiter.open({ ...settings, key: settings.key ?? defaultKey }))
    const policy = new Policy(arbiter.ledger, rules, parseCost<S>(given.cost, 'cost') ?? 1)

    function covered(name: string | undefined) {
      if (name !== undefined) return ruleNamed(rules, name)
      requireOneKey(rules)
      return rules
    }

    return {
      consume: async (subject, cost) => arbiter.decide(policy, subject, cost, false),
      consumeSync(subject, cost) {
        if (arbiter.ledger.remote) throw notSync('a remote store')
        const checks = resolveChecks(policy, subject, cost)
        if (Array.isArray(checks)) return arbiter.submit(checks, policy, subject, false) as Decision
        checks.catch(ignore)
        throw notSync('an async key, limit or cost')
      },
      peek: async (subject, cost) => arbiter.decide(policy, subject, cost, true),
      reset: async (key, rule) => arbiter.reset(covered(rule), storedKey(key, rule ?? arbiter.name)),
      ban: async (key, duration, rule) =>
        arbiter.ban(covered(rule), storedKey(key, rule ?? arbiter.name), duration),
      close: () => arbiter.close(),
    }
  })
}
