// Every change goes the same way: a question, the request, and then a failure or a notice with an undo.
/** @import { Change, Changed } from '../src/protocol.js' */
import { reasonOf } from './api.js'
import { button, byId, element, render } from './dom.js'

/**
 * @typedef {object} Proposal
 * @property {string} question
 * @property {string} consequence
 * @property {string} verb the text of the button that goes ahead
 * @property {boolean} [isHarsh]
 * @property {import('./dom.js').Child[]} [fields]
 * @property {(values: Record<string, string>) => { change: Change, done: string }} submit
 *
 * @typedef {(change: Change) => Promise<Changed>} Apply
 * @typedef {(proposal: Proposal) => void} Propose
 */

/**
 * @param {Proposal} proposal
 * @param {Apply} apply
 */
export function askToConfirm({ question, consequence, verb, isHarsh, fields = [], submit }, apply) {
  const dialog = /** @type {HTMLDialogElement} */ (byId('confirm'))
  const form = /** @type {HTMLFormElement} */ (byId('change'))
  const proceed = byId('proceed')
  render(byId('question'), question)
  render(byId('consequence'), consequence)
  render(byId('failure'))
  // Emptied first, or the fields would keep what was typed for another change.
  render(byId('fields'))
  render(byId('fields'), ...fields)
  render(proceed, verb)
  proceed.className = isHarsh ? 'primary bad' : 'primary'
  byId('cancel').onclick = () => dialog.close()

  form.onsubmit = async (event) => {
    event.preventDefault()
    if (proceed.ariaDisabled === 'true') return
    proceed.ariaDisabled = 'true'
    try {
      const { change, done } = submit(
        /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))),
      )
      const { undo } = await apply(change)
      dialog.close()
      showNotice('good', done, undo, apply)
    } catch (error) {
      const text = `The change failed. ${reasonOf(error)}`
      if (dialog.open) render(byId('failure'), text)
      else showNotice('bad', text, [], apply)
    } finally {
      proceed.ariaDisabled = 'false'
    }
  }
  dialog.showModal()
}

/**
 * @param {string} tone
 * @param {string} text
 * @param {Change[]} undo
 * @param {Apply} apply
 */
function showNotice(tone, text, undo, apply) {
  const notice = byId('notice')
  const cameFrom = /** @type {HTMLElement | null} */ (document.activeElement)
  async function takeBack() {
    render(notice, element('p', {}, 'Undoing…'))
    const left = [...undo]
    try {
      for (; left[0] !== undefined; left.shift()) await apply(left[0])
      showNotice('good', 'The change is undone.', [], apply)
    } catch (error) {
      showNotice('bad', `The undo failed. ${reasonOf(error)}`, left, apply)
    }
  }
  function dismiss() {
    render(notice)
    cameFrom?.focus()
  }
  const dismissal = button(dismiss, {}, 'Dismiss')
  notice.className = tone
  render(notice)
  render(notice, element('p', {}, text), undo.length > 0 && button(takeBack, {}, 'Undo'), dismissal)
  // The focus goes to the harmless button, so that a second Enter doesn't undo the change.
  dismissal.focus()
}
