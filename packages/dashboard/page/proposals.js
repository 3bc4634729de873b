// What can I do? Each function words one change, and says what it needs to know.
/** @import { Client, OverrideView, RuleView, Target, UsageView } from '../src/protocol.js' */
/** @import { Proposal } from './confirm.js' */
import { element } from './dom.js'
import { amountText, quoted, targetText, unitsText } from './format.js'

const DURATIONS = {
  '1h': '1 hour',
  '1d': '1 day',
  '7d': '7 days',
  '30d': '30 days',
  '': 'Until it is removed',
}
const BLOCKED_ID =
  'Its requests will be refused wherever a rule reads its id. The block replaces any limit of its own under the same rule.'
const BLOCKED_RANGE =
  'All requests from there will be refused. If the limiter has one rule, the block replaces any limit for the same range.'
const REACH = 'The change reaches every process on the store within 2 seconds.'

/**
 * @param {string} label
 * @param {Parameters<typeof element>[1]} attributes
 */
const inputField = (label, attributes) =>
  element('label', {}, label, element('input', { autocomplete: 'off', ...attributes }))

/**
 * @param {string} label
 * @param {Parameters<typeof element>[1]} attributes
 * @param {[value: string, text: string][]} choices
 * @param {string} [chosen]
 */
function choiceField(label, attributes, choices, chosen) {
  const options = choices.map(([value, text]) =>
    element('option', { value, selected: value === chosen }, text),
  )
  return element('label', {}, label, element('select', attributes, ...options))
}

/**
 * Asks whose id a client's is. A wrong guess would block nobody, or somebody else, so a rule is only chosen
 * beforehand if the id has been seen under no other.
 *
 * @param {UsageView[]} usage
 */
function ownerField(usage) {
  const seen = usage.filter(({ used, bannedUntil }) => used > 0 || bannedUntil !== undefined)
  /** @type {[string, string][]} */
  const choices = usage.map(({ name, used }) => [name, `${name} (${unitsText(used)} used)`])
  const chosen = seen.length === 1 ? seen[0]?.name : ''
  const attributes = { name: 'rule', required: true }
  return choiceField('The id is that of the rule', attributes, [['', 'Choose one'], ...choices], chosen)
}

/** @param {RuleView | undefined} rule */
const isBucket = (rule) => rule?.algorithm?.endsWith('-bucket') ?? false

const termFields = () => [
  choiceField('Lasts', { name: 'duration' }, Object.entries(DURATIONS), '1d'),
  inputField('Note', { name: 'note', maxlength: 200, placeholder: 'Why, or a ticket number' }),
]

/** @param {Record<string, string>} values */
const termsOf = ({ rule, duration, note }) => ({
  rule,
  duration: duration || undefined,
  note: note || undefined,
})

/**
 * @param {Target} target
 * @param {RuleView[]} rules
 * @param {UsageView['limit']} [current] for a bucket, its capacity
 * @returns {Proposal}
 */
export function proposeLimit(target, rules, current) {
  const limit = {
    name: 'limit',
    required: true,
    pattern: '\\d+|unlimited',
    placeholder: 'A whole number, or unlimited',
    title: 'A whole number, or the word unlimited',
  }
  const burst = { name: 'burst', pattern: '\\d+', placeholder: 'The new limit, if left empty' }
  const [first] = rules
  const now = `Under ${quoted(first?.name)} ${isBucket(first) ? 'the burst' : 'it'} is now`
  /** @type {[string, string][]} */
  const names = rules.map(({ name }) => [name, name])
  return {
    question: `Change the limit for ${targetText(target)}?`,
    consequence: `${current === undefined ? '' : `${now} ${amountText(current)}. `}It replaces any earlier limit or block of theirs under that rule. ${REACH}`,
    verb: 'Set limit',
    fields: [
      rules.length > 1 && choiceField('Rule', { name: 'rule' }, names),
      inputField('New limit', limit),
      rules.some(isBucket) && inputField('Burst of a bucket', burst),
      ...termFields(),
    ],
    submit(values) {
      const limit = values.limit === 'unlimited' ? values.limit : Number(values.limit)
      const burst = values.burst ? Number(values.burst) : undefined
      const rule = values.rule ?? first?.name
      return {
        change: { action: 'set', target, ...termsOf(values), rule, limit, burst },
        done: `The ${quoted(rule)} limit for ${targetText(target)} is now ${amountText(limit)}.`,
      }
    },
  }
}

/**
 * @param {Client | undefined} client without one, it asks for an address or a range
 * @param {UsageView[]} rules to choose from, where the same id may be several clients
 * @returns {Proposal}
 */
export function proposeBlock(client, rules = []) {
  return {
    question: `Block ${client ? targetText(client) : 'an address or a range'}?`,
    consequence: `${client && 'id' in client ? BLOCKED_ID : BLOCKED_RANGE} ${REACH}`,
    verb: 'Block',
    isHarsh: true,
    fields: [
      !client &&
        inputField('Address or range', { name: 'ip', required: true, placeholder: '203.0.113.0/24' }),
      rules.length > 0 && ownerField(rules),
      ...termFields(),
    ],
    submit(values) {
      const target = client ?? { ip: String(values.ip).trim() }
      return {
        change: { action: 'set', target, block: true, ...termsOf(values) },
        done: `${targetText(target)} is blocked.`,
      }
    },
  }
}

/**
 * @param {OverrideView} override
 * @returns {Proposal}
 */
export function proposeRemoval({ target, rule, block }) {
  const what = `${block ? 'block of' : `${quoted(rule)} limit for`} ${targetText(target)}`
  return {
    question: `Remove the ${what}?`,
    consequence: `The usual limits will apply again. ${REACH}`,
    verb: 'Remove',
    submit: () => ({ change: { action: 'delete', target, rule }, done: `The ${what} is removed.` }),
  }
}

/**
 * @param {Client} target
 * @param {UsageView} usage
 * @returns {Proposal}
 */
export function proposeUnban(target, { name: rule }) {
  return {
    question: `Unban ${targetText(target)}?`,
    consequence: `Its ban under ${quoted(rule)} ends, and its earlier lockouts are forgotten. Its count is kept.`,
    verb: 'Unban',
    submit: () => ({
      change: { action: 'unban', target, rule },
      done: `${targetText(target)} is unbanned under ${quoted(rule)}.`,
    }),
  }
}

/**
 * @param {Client} target
 * @param {UsageView} usage
 * @returns {Proposal}
 */
export function proposeReset(target, { name: rule, used, algorithm }) {
  const caveat = algorithm === 'concurrency' ? " Slots that are freed can't be taken back." : ''
  return {
    question: `Reset ${targetText(target)}?`,
    consequence: `Its count of ${unitsText(used)} under ${quoted(rule)} goes back to 0, and any ban under that rule ends.${caveat}`,
    verb: 'Reset',
    isHarsh: true,
    submit: () => ({
      change: { action: 'reset', target, rule },
      done: `${targetText(target)} is reset under ${quoted(rule)}.`,
    }),
  }
}
