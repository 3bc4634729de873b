import { amountOf, checkCost, UNIT } from '../engine/amounts.js'
import { Check } from '../engine/check.js'
import { codedError, show } from '../errors.js'
import { liftedCheck } from './ban-check.js'
import { type CallbackCache, PENDING } from './callback-cache.js'
import type { CompiledRule } from './compiled-rule.js'
import { storedKey } from './ids.js'
import { describeLimit, isLimit } from './parse.js'
import type { Policy } from './policy.js'

type Cache<S> = CallbackCache<S> | undefined

/**
 * Turns a call into checks, one for each rule that applies. If `cache` has results pending afterwards,
 * they are incomplete: wait for those, and call this again.
 *
 * In a limiter with overrides, a check may have the limit `Infinity`, and `OverrideLookup.apply` must follow.
 *
 * @param cache needed if the policy has callbacks
 */
export function resolveChecks<S>(policy: Policy<S>, subject: S, cost: unknown, cache: Cache<S>): Check[] {
  const { rules } = policy
  const amount = callAmountOf(policy, cost, cache)
  // The list starts as `[check]`, because pushing to `[]` would make V8 allocate a much larger array.
  let checks: Check[] | undefined
  for (let i = 0; i < rules.length; i++) {
    const rule = rules[i]!
    const key = keyOf(rule, subject, cache)
    const check = key === undefined ? undefined : checkOf(rule, key, amount, cache, policy)
    if (check === undefined) continue
    if (checks === undefined) checks = [check]
    else checks.push(check)
  }
  return checks ?? []
}

/** What a call costs, as an amount. It is 0 while an async function is pending. */
export function callAmountOf<S>(policy: Policy<S>, cost: unknown, cache: Cache<S>): number {
  return cost === undefined ? amountFor(policy.cost, cache) : amountOf(checkCost(cost))
}

// The functions below give `undefined` if the rule doesn't apply, or if it waits for an async function.

export function keyOf<S>(rule: CompiledRule<S>, subject: S, cache: Cache<S>): string | undefined {
  if (rule.key === undefined) return storedKey(subject, rule.name)
  const id = rule.keyIsBuiltIn ? rule.key(subject) : cache!.call(rule.key)
  return id === false || id === PENDING ? undefined : storedKey(id, rule.name)
}

function checkOf<S>(
  rule: CompiledRule<S>,
  key: string,
  callAmount: number,
  cache: Cache<S>,
  policy: Policy<S>,
): Check | undefined {
  // A call takes one slot whatever it costs, unless the rule has a cost of its own.
  const amount = rule.holdsSlots && callAmount > 0 ? UNIT : callAmount
  const { fixed } = rule
  return fixed === undefined
    ? dynamicCheckOf(rule, key, amount, cache, policy.overridable)
    : new Check(rule, key, fixed.limit, fixed.capacity, amount)
}

function dynamicCheckOf<S>(
  rule: CompiledRule<S>,
  key: string,
  usualAmount: number,
  cache: Cache<S>,
  overridable: boolean,
): Check | undefined {
  const limit = limitOf(rule, 'limit', cache)
  if (limit === undefined) return undefined
  if (limit === Infinity && !overridable) return liftedCheck(rule, key, false)
  const capacity =
    rule.burst === undefined || limit === 0 || limit === Infinity ? limit : limitOf(rule, 'burst', cache)
  const amount = rule.cost === undefined ? usualAmount : amountFor(rule.cost, cache)
  return capacity === undefined ? undefined : new Check(rule, key, limit, capacity, amount)
}

function amountFor<S>(cost: number | ((subject: S) => unknown), cache: Cache<S>): number {
  if (typeof cost === 'number') return amountOf(cost)
  const result = cache!.call(cost)
  return result === PENDING ? 0 : amountOf(checkCost(result))
}

export function limitOf<S>(
  rule: CompiledRule<S>,
  option: 'limit' | 'burst',
  cache: Cache<S>,
): number | undefined {
  const input = option === 'limit' ? rule.limit : rule.burst!
  const units = typeof input === 'number' ? input : cache!.call(input)
  if (units === PENDING) return undefined
  const { kind } = rule.spec
  if (isLimit(units, kind, option)) return units === Infinity ? units : rule.amountOf(units)
  throw codedError(
    'WEIRKIT_INVALID_LIMIT',
    `The \`${option}\` function of rule ${show(rule.name)} must return ${describeLimit(kind, option)}; got ${show(units)}.`,
  )
}
