// Is something wrong now?
/** @import { Overview } from '../src/protocol.js' */
import { byId, element, render } from './dom.js'
import { amountText, percentText, quoted, sum, timeText } from './format.js'

const RECENT_MINUTES = 5
/** A share of refusals that is worth a look. */
const HIGH_SHARE = 0.1

/**
 * @param {string} tone
 * @param {string} headline
 * @param {string} detail
 */
export function showHeadline(tone, headline, detail) {
  byId('status').className = `card ${tone}`
  render(byId('headline'), headline)
  render(byId('detail'), detail)
}

/**
 * @param {Overview} overview
 * @returns {Parameters<typeof showHeadline>}
 */
function assess({ health, mode, total, rules, blocked, overrides }) {
  if (!health.up) {
    const detail = `Since ${timeText(health.since)}, requests are decided as the limiter's whenDown option says. Lookups and changes may fail.`
    return ['bad', `The ${health.store} store is down`, detail]
  }
  // It takes several failures to call a store down, and a quiet process may have seen only this one.
  if (overrides?.error) return ['bad', `The ${health.store} store can't be read`, overrides.error]
  if (mode !== 'enforce')
    return [
      'warning',
      'Limits are not enforced',
      `The limiter's mode is '${mode}', so nothing is refused or blocked.`,
    ]

  /** @param {number[]} counts */
  const recent = (counts) => sum(counts.slice(-RECENT_MINUTES))
  const [decisions, refusals] = [recent(total.decisions), recent(total.refusals)]
  const lately = `in the last ${RECENT_MINUTES} minutes`
  if (decisions === 0) return ['good', 'No traffic', `This process has decided nothing ${lately}.`]
  if (refusals === 0) return ['good', 'Nobody is being refused', `Every request ${lately} was admitted.`]

  const earlierDecisions = sum(total.decisions) - decisions
  const before =
    earlierDecisions > 0
      ? `, against ${percentText((sum(total.refusals) - refusals) / earlierDecisions)} earlier in the hour`
      : ''
  const causes = rules
    .filter((rule) => !rule.shadow)
    .map((rule) => ({ text: `the rule ${quoted(rule.name)}`, count: recent(rule.refusals) }))
  const [cause] = [...causes, { text: 'blocks', count: recent(blocked.refusals) }].sort(
    (a, b) => b.count - a.count,
  )
  const detail = `${percentText(refusals / decisions)} were refused ${lately}${before}. Most by ${cause?.text}.`
  return refusals / decisions >= HIGH_SHARE
    ? ['warning', 'Many requests are being refused', detail]
    : ['good', 'Most requests are admitted', detail]
}

/** @param {Overview} overview */
export function showStatus(overview) {
  const { health, overrides, since, readOnly } = overview
  showHeadline(...assess(overview))
  const facts = {
    Store: `${health.store}, ${health.up ? (overrides?.error ? 'failing' : 'up') : 'down'}`,
    Overrides: overrides === undefined ? 'off' : overrides.error ? 'unknown' : amountText(overrides.total),
    Access: readOnly ? 'read only' : 'can change',
  }
  render(
    byId('facts'),
    ...Object.entries(facts).map(([name, value]) =>
      element('div', {}, element('dt', {}, name), element('dd', {}, value)),
    ),
  )
  const started = new Date(since).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })
  render(
    byId('scope'),
    `Traffic figures are what this process saw since ${started}, and those by client are estimates. Usage, bans and overrides come from the store.`,
  )
}
