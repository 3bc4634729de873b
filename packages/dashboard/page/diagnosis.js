// Says in a sentence or two why a client is refused.
/** @import { ClientReport, UsageView } from '../src/protocol.js' */
import { amountText, durationText, quoted, targetText, unitsText } from './format.js'

/** The share of a limit from which a client is close to it. */
export const CLOSE_SHARE = 0.9

/** @param {UsageView} usage */
export const shareUsed = ({ used, limit }) => (typeof limit !== 'number' ? 0 : limit === 0 ? 1 : used / limit)

/** @param {UsageView} usage */
export const usedText = ({ used, limit }) =>
  `${unitsText(used)} ${limit === undefined ? 'used' : `of ${amountText(limit)}`}`

/**
 * @param {ClientReport} report
 * @returns {[tone: string, finding: string, explanation: string]}
 */
export function diagnose({ usage, needsRule, block, refused, now }) {
  /** @param {number | undefined} end */
  const term = (end) => (end === undefined ? 'until it is removed' : `for another ${durationText(end - now)}`)
  if (block === 'deny')
    return ['bad', 'Blocked', "by the limiter's deny option, which only a deploy can change."]
  if (block) {
    const note = block.note ? ` Note: ${block.note}` : ''
    const whose = needsRule && block.rule ? ` as an id of ${quoted(block.rule)}` : ''
    return [
      'bad',
      'Blocked',
      `by an override on ${targetText(block.target)}${whose}, ${term(block.expiresAt)}.${note}`,
    ]
  }
  const enforced = usage.filter(({ shadow }) => !shadow)
  const banned = enforced.find(({ bannedUntil }) => bannedUntil !== undefined)
  if (banned) return ['bad', `Banned under ${quoted(banned.name)}`, `${term(banned.bannedUntil)}.`]

  const times = refused?.count === 1 ? 'once' : `${amountText(refused?.count ?? 0)} times`
  const history = refused
    ? `It was refused ${times} in the last hour, most recently by ${quoted(refused.rule)}.`
    : ''
  const [full] = enforced.filter(({ remaining }) => remaining === 0).sort((a, b) => b.resetAt - a.resetAt)
  if (full) return ['bad', `Refused by ${quoted(full.name)}.`, `It has used ${usedText(full)}. ${history}`]
  // A client that keeps trying under a sliding window has room for a moment, each time its count fades.
  const close = enforced.find((each) => shareUsed(each) >= CLOSE_SHARE)
  if (close)
    return [
      'warning',
      `Close to the limit of ${quoted(close.name)}.`,
      `It has used ${usedText(close)}. ${history}`,
    ]
  const unknown = enforced.find(({ limit }) => limit === undefined)
  if (unknown) {
    const caveat = `The limit of ${quoted(unknown.name)} depends on the request, so it can't be checked here.`
    return ['warning', 'Not banned.', `${caveat} ${history}`]
  }
  return ['good', 'Has room under every rule.', history]
}
