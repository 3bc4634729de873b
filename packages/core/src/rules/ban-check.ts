// A rule whose limit is lifted, by its function or an override, charges nothing, but a ban under it must still hold.
import { MAX_LIMIT, UNIT } from '../engine/amounts.js'
import { Check, copyAnswer, isBanCheck } from '../engine/check.js'
import type { CompiledRule } from './compiled-rule.js'

/** A check that only a ban can refuse. Its limit of 0 leaves a bucket's rate as it was. */
function banCheck(rule: CompiledRule, key: string): Check {
  return new Check(rule, key, 0, MAX_LIMIT * UNIT, 0)
}

/**
 * The check for a client whose limit is `Infinity`, which only looks for a ban. A rule that is written with
 * `limit: Infinity` is off for everyone, and has no check.
 *
 * @param overridden whether an override has lifted it
 */
export function liftedCheck(rule: CompiledRule, key: string, overridden: boolean): Check | undefined {
  return rule.shadow || (rule.limit === Infinity && !overridden) ? undefined : banCheck(rule, key)
}

/** Drops the ban checks that passed. One that found a ban, or that an overloaded store refused, stays. */
export function shownChecks(checks: readonly Check[]): Check[] {
  return checks.flatMap((check) => {
    if (!isBanCheck(check)) return check
    return check.reason !== undefined
      ? copyAnswer(check, new Check(check.rule, check.key, Infinity, Infinity, 0))
      : []
  })
}
