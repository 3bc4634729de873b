/** @import { Amount, Target } from '../src/protocol.js' */
import { element } from './dom.js'

/** @param {Amount} amount */
export const amountText = (amount) => amount.toLocaleString('en-US')

/**
 * A count that fades has decimals, which in a large one are noise. It is rounded up, as a limiter does.
 * @param {number} units
 */
export const unitsText = (units) => amountText(units < 10 ? Math.ceil(units * 10) / 10 : Math.ceil(units))

/** @param {string | undefined} rule */
export const quoted = (rule) => `“${rule}”`

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0)

/** @param {number} share */
export function percentText(share) {
  return share.toLocaleString('en-US', { style: 'percent', maximumSignificantDigits: 2 })
}

/** @param {number} at */
export const timeText = (at) => new Date(at).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' })

/** @param {number} ms */
export function durationText(ms) {
  const seconds = Math.max(1, Math.ceil(ms / 1000))
  if (seconds < 120) return `${seconds} s`
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`
}

/** @param {Target} target */
export function targetText(target) {
  if ('id' in target)
    return target.label ?? (target.hashed ? `#${target.id.slice(0, 12)}` : target.id || '(empty id)')
  return 'ip' in target ? target.ip : 'everyone'
}

/**
 * A client chooses its own id, and may choose one that looks like an address or like `everyone`. Those are marked.
 *
 * @param {Target} target
 */
export function targetLabel(target) {
  if ('everyone' in target) return element('strong', {}, 'Everyone')
  const chosen = 'id' in target ? (target.label ?? (target.hashed ? '' : target.id)) : ''
  const misleads = /^(#|everyone$|[\da-f]*[.:][\da-f.:/]+$)/i.test(chosen.trim())
  return element('code', {}, misleads && element('small', {}, 'id '), targetText(target))
}
