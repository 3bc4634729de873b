import { amountOf, checkCost, MAX_LIMIT, UNIT } from '../engine/amounts.js'
import { Check } from '../engine/check.js'
import { codedError, show } from '../errors.js'
import { Answers, PENDING } from './callback-cache.js'
import { storedKey } from './ids.js'
import { describeLimit, isLimit } from './parse.js'
import type { Ceiling, OpenRule, Policy } from './policy.js'

export type RuleCheck<S = never> = Check<OpenRule<S>>

/**
 * Turns a call into checks, one for each rule that applies. If a function of the user's is async,
 * this runs again once its answer is in, so one path serves both kinds.
 */
export function resolveChecks<S>(
  policy: Policy<S>,
  subject: S,
  cost: number | undefined,
  answers: Answers<S> | undefined = policy.dynamic ? new Answers(subject) : undefined,
): RuleCheck<S>[] | Promise<RuleCheck<S>[]> {
  const { rules } = policy
  const callCost = cost === undefined ? answerTo(policy.cost, answers) : cost
  const callAmount = callCost === PENDING ? 0 : amountOf(checkCost(callCost))

  // Starting from a literal spares the first `push` its allocation of room for seventeen.
  let checks: RuleCheck<S>[] | undefined
  for (let i = 0; i < rules.length; i++) {
    const rule = rules[i]!
    const check = checkOf(rule, subject, callAmount, answers)
    if (check === undefined) continue
    if (checks === undefined) checks = [check]
    else checks.push(check)
    if (rule.ceiling !== undefined) addCeiling(checks, check, rule.ceiling, subject)
  }

  const arrivals = answers?.arrivals()
  return arrivals === undefined ? (checks ?? []) : resolveLater(arrivals, policy, subject, cost, answers)
}

async function resolveLater<S>(arrivals: Promise<unknown>, ...call: Parameters<typeof resolveChecks<S>>) {
  await arrivals
  return resolveChecks(...call)
}

function answerTo<S>(value: number | ((subject: S) => unknown), answers: Answers<S> | undefined): unknown {
  return typeof value === 'number' ? value : answers!.ask(value)
}

/** `undefined` if the rule doesn't apply, or if it waits for an answer. */
function checkOf<S>(rule: OpenRule<S>, subject: S, callAmount: number, answers: Answers<S> | undefined) {
  const id = rule.key === undefined ? subject : answers!.ask(rule.key)
  if (rule.key !== undefined && (id === false || id === PENDING)) return undefined
  const key = storedKey(id, rule.name)

  const limit = typeof rule.limit === 'number' ? rule.limit : askLimit(rule, 'limit', answers)
  if (limit === undefined || limit === Infinity) return undefined
  const capacity = rule.burst === undefined || limit === 0 ? limit : askLimit(rule, 'burst', answers)

  let amount = rule.holdsSlots && callAmount > 0 ? UNIT : callAmount
  if (rule.cost !== undefined) {
    const own = answerTo(rule.cost, answers)
    if (own === PENDING) return undefined
    amount = amountOf(checkCost(own))
  }
  return capacity === undefined ? undefined : new Check(rule, key, limit * UNIT, capacity * UNIT, amount)
}

function askLimit<S>(rule: OpenRule<S>, option: 'limit' | 'burst', answers: Answers<S> | undefined) {
  const answer = answerTo(rule[option]!, answers)
  const { kind } = rule.spec
  if (answer === PENDING) return undefined
  if (isLimit(answer, kind, option)) return answer
  throw codedError(
    'WEIRKIT_INVALID_LIMIT',
    `The \`${option}\` function of rule ${show(rule.name)} must return ${describeLimit(kind, option)}; got ${show(answer)}.`,
  )
}

function addCeiling<S>(checks: RuleCheck<S>[], under: Check, ceiling: Ceiling<S>, subject: S): void {
  const key = ceiling.key(subject)
  if (key === false) return
  const limit = Math.min(under.limit * ceiling.factor, MAX_LIMIT * UNIT)
  const capacity = Math.min(under.capacity * ceiling.factor, MAX_LIMIT * UNIT)
  checks.push(new Check(ceiling.rule, key, limit, capacity, under.cost))
}
