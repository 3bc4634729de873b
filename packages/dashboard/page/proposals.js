// What can I do? Each function words one change, and says what it needs to know.
/** @import { Client, OverrideView, Target, UsageView } from '../src/protocol.js' */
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
const REACH = 'The change reaches every process on the store within 2 seconds.'

/**
 * @param {string} label
 * @param {Parameters<typeof element>[1]} attributes
 */
const inputField = (label, attributes) =>
  element('label', {}, label, element('input', { autocomplete: 'off', ...attributes }))

/**
 * @param {string} label
 * @param {string} name
 * @param {[value: string, text: string][]} choices
 * @param {string} [chosen]
 */
function choiceField(label, name, choices, chosen) {
  const options = choices.map(([value, text]) =>
    element('option', { value, selected: value === chosen }, text),
  )
  return element('label', {}, label, element('select', { name }, ...options))
}

/**
 * @param {string} label
 * @param {string[]} rules
 */
const ruleField = (label, rules) =>
  choiceField(
    label,
    'rule',
    rules.map((rule) => [rule, rule]),
  )

const termFields = () => [
  choiceField('Lasts', 'duration', Object.entries(DURATIONS), '1d'),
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
 * @param {string[]} rules
 * @param {UsageView['limit']} [current]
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
  return {
    question: `Change the limit for ${targetText(target)}?`,
    consequence: `${current === undefined ? '' : `Under ${quoted(rules[0])} it is now ${amountText(current)}. `}It replaces any earlier limit or block of theirs under that rule. ${REACH}`,
    verb: 'Set limit',
    fields: [rules.length > 1 && ruleField('Rule', rules), inputField('New limit', limit), ...termFields()],
    submit(values) {
      const limit = values.limit === 'unlimited' ? values.limit : Number(values.limit)
      const rule = values.rule ?? rules[0]
      return {
        change: { action: 'set', target, ...termsOf(values), rule, limit },
        done: `The ${quoted(rule)} limit for ${targetText(target)} is now ${amountText(limit)}.`,
      }
    },
  }
}

/**
 * @param {Client | undefined} client without one, it asks for an address or a range
 * @param {string[]} rules to choose from, where the same id may be several clients
 * @returns {Proposal}
 */
export function proposeBlock(client, rules = []) {
  return {
    question: `Block ${client ? targetText(client) : 'an address or a range'}?`,
    consequence: `All of its requests will be refused, whatever its limits. ${REACH}`,
    verb: 'Block',
    isHarsh: true,
    fields: [
      !client &&
        inputField('Address or range', { name: 'ip', required: true, placeholder: '203.0.113.0/24' }),
      rules.length > 0 && ruleField('The id is that of the rule', rules),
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
