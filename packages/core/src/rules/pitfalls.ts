// Warnings about rules that are valid, but don't do what they seem to.
import { show } from '../errors.js'
import { DAY_MS } from '../options/duration.js'
import type { Warnings } from '../runtime/warnings.js'
import type { CompiledRule } from './compiled-rule.js'
import type { RuleSpec } from './spec.js'

const LONGEST_PERIOD_MS = { day: DAY_MS, week: 7 * DAY_MS, month: 31 * DAY_MS }

export function warnOfShortBan(spec: Omit<RuleSpec, 'id'>, warnings: Warnings): void {
  const windowMs = spec.kind === 'calendar' ? LONGEST_PERIOD_MS[spec.period] : spec.windowMs
  if ((spec.ladderMs.at(-1) ?? Infinity) >= windowMs) return
  warnings.emit(
    'WEIRKIT_SHORT_BAN',
    `The last lockout of rule ${show(spec.name)} is shorter than its window. A lockout clears the count, so this loosens the limit. Make the last step of \`ban\` at least as long as the window.`,
  )
}

export function warnOfSeveralQueues(rules: readonly CompiledRule[], warnings: Warnings): void {
  const [first, second] = rules.filter((rule) => rule.queues && !rule.shadow && rule.ceilingOf === undefined)
  if (second === undefined) return
  warnings.once(
    'WEIRKIT_SEVERAL_QUEUES',
    `Rules ${show(first?.name)} and ${show(second.name)} are both leaky buckets, and two queues don't keep each other's pace: calls that one delays may then start too close together for the other. Make them token buckets, and let calls wait with \`acquire\` or \`maxWait\`.`,
  )
}
