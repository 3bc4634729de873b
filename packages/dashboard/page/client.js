// Why is this client refused?
/** @import { Client, ClientReport, Overview, UsageView } from '../src/protocol.js' */
/** @import { Propose } from './confirm.js' */
import { meter } from './charts.js'
import { CLOSE_SHARE, diagnose, shareUsed, usedText } from './diagnosis.js'
import { button, byId, element, render } from './dom.js'
import { durationText, targetLabel } from './format.js'
import { proposeBlock, proposeLimit, proposeRemoval, proposeReset, proposeUnban } from './proposals.js'

export function showNoClient() {
  const text = 'Choose a client from a list, or look one up, to see its usage and why it is refused.'
  render(byId('client'), element('p', { class: 'invitation muted' }, text))
}

/**
 * @param {Client} client
 * @param {string} text
 * @param {string} style
 */
export function showClientMessage(client, text, style) {
  render(byId('client'), element('h2', {}, targetLabel(client)), element('p', { class: style }, text))
}

/**
 * @param {ClientReport} report
 * @param {Overview} overview
 * @param {Propose} propose
 */
export function showClient(report, overview, propose) {
  const { client, usage, block, needsRule } = report
  const [tone, finding, explanation] = diagnose(report)
  const rules = needsRule ? usage : []
  const shown = usage
    .filter(({ ceiling, used, bannedUntil }) => !ceiling || used > 0 || bannedUntil)
    .sort((a, b) => (b.bannedUntil ?? 0) - (a.bannedUntil ?? 0))
  const blocking =
    typeof block === 'object'
      ? button(() => propose(proposeRemoval(block)), {}, 'Unblock')
      : !block && button(() => propose(proposeBlock(client, rules)), { class: 'bad' }, 'Block')
  const title = element(
    'h2',
    {},
    element('small', {}, 'ip' in client ? 'Address ' : 'Client '),
    targetLabel(client),
  )
  render(
    byId('client'),
    element('div', { class: 'heading' }, title, !overview.readOnly && overview.overrides && blocking),
    element('p', { class: `verdict ${tone}` }, element('strong', {}, finding), ` ${explanation}`),
    element('ul', {}, ...shown.map((each) => usageRow(each, report, overview, propose))),
  )
}

/**
 * @param {UsageView} usage
 * @param {ClientReport} report
 * @param {Overview} overview
 * @param {Propose} propose
 */
function usageRow(usage, { client, now, block }, { readOnly, overrides }, propose) {
  const { name, algorithm, shadow, ceiling, used, limit, remaining, resetAt, bannedUntil } = usage
  const isBanned = bannedUntil !== undefined
  const share = shareUsed(usage)
  const tone = shadow ? '' : isBanned || remaining === 0 ? 'bad' : share >= CLOSE_SHARE ? 'warning' : 'good'
  // Under the other algorithms a count fades, and there is no one moment when it is gone.
  const resets = ['fixed-window', 'calendar'].includes(algorithm) && used > 0
  const wait = isBanned
    ? `ban ends in ${durationText(bannedUntil - now)}`
    : resets && `resets in ${durationText(resetAt - now)}`
  /**
   * @param {string} text
   * @param {() => import('./confirm.js').Proposal} proposal
   */
  const action = (text, proposal) =>
    !readOnly &&
    button(() => propose(proposal()), { 'data-key': text, 'aria-label': `${text} under ${name}` }, text)
  return element(
    'li',
    { 'data-key': name },
    element(
      'div',
      { class: `heading ${tone}` },
      element(
        'strong',
        {},
        name,
        shadow && element('span', { class: 'tag' }, 'shadow'),
        isBanned && element('span', { class: 'tag' }, 'banned'),
      ),
      element('span', {}, usedText(usage)),
    ),
    element('div', { class: tone }, meter(share)),
    element(
      'div',
      { class: 'heading' },
      element(
        'small',
        {},
        [ceiling ? 'all ids at this address' : algorithm.replace('-', ' '), wait].filter(Boolean).join(', '),
      ),
      element(
        'div',
        { class: 'actions' },
        isBanned && action('Unban', () => proposeUnban(client, usage)),
        used > 0 && action('Reset', () => proposeReset(client, usage)),
        // A limit could take the place of the block, and so end it unasked.
        overrides && !ceiling && !block && action('Change limit', () => proposeLimit(client, [usage], limit)),
      ),
    ),
  )
}
