// Holds what the visitor has chosen, and keeps the panels up to date.
/** @import { Client, ClientReport, Overview } from '../src/protocol.js' */
import { reasonOf, send } from './api.js'
import { showClient, showClientMessage, showNoClient } from './client.js'
import { askToConfirm } from './confirm.js'
import { byId, element, render } from './dom.js'
import { showOverrides } from './overrides.js'
import { showHeadline, showStatus } from './status.js'
import { showTopClients, showTraffic } from './traffic.js'

const REFRESH_MS = 3000

const [limiterField, kindField] = /** @type {[HTMLSelectElement, HTMLSelectElement]} */ ([
  byId('limiter'),
  byId('kind'),
])
const [whoField, filterField] = /** @type {[HTMLInputElement, HTMLInputElement]} */ ([
  byId('who'),
  byId('filter'),
])

/** @type {Client | undefined} */
let chosenClient
/** Numbers the refreshes, so that a slow answer can't replace a later one. */
let latestRefresh = 0
let refreshTimer = 0

async function refresh() {
  const number = ++latestRefresh
  const [limiter, target] = [Number(limiterField.value), chosenClient]
  clearTimeout(refreshTimer)
  const [overview, report] = await Promise.allSettled([
    send(limiter, { action: 'overview', filter: filterField.value }),
    target && send(limiter, { action: 'client', target }),
  ])
  if (number !== latestRefresh) return
  if (!document.hidden) refreshTimer = setTimeout(refresh, REFRESH_MS)
  if (overview.status === 'rejected') {
    showHeadline('bad', 'This page is out of date', `${reasonOf(overview.reason)} It keeps trying.`)
  } else {
    showAll(limiter, overview.value, report.status === 'fulfilled' ? report.value : undefined)
  }
  if (target && report.status === 'rejected') showClientMessage(target, reasonOf(report.reason), 'problem')
}

/**
 * @param {number} limiter
 * @param {Overview} overview
 * @param {ClientReport | undefined} report
 */
function showAll(limiter, overview, report) {
  /** @type {import('./confirm.js').Propose} */
  const propose = (proposal) => askToConfirm(proposal, (change) => send(limiter, change).finally(refresh))
  render(limiterField, ...overview.limiters.map((name, value) => element('option', { value }, name)))
  byId('limiters').hidden = overview.limiters.length === 1
  kindField.hidden = !overview.hasAddresses
  showStatus(overview)
  showTraffic(overview)
  showTopClients(overview, report?.client, chooseClient)
  showOverrides(overview, propose)
  if (report) showClient(report, overview, propose)
}

/** @param {Client} client */
function chooseClient(client) {
  chosenClient = client
  showClientMessage(client, 'Loading…', 'muted')
  byId('client').focus()
  refresh()
}

byId('lookup').onsubmit = (event) => {
  event.preventDefault()
  const text = whoField.value.trim()
  chooseClient(kindField.value === 'ip' && !kindField.hidden ? { ip: text } : { id: text })
}
whoField.oninput = () => {
  // An id may look like an address too, so this only picks the likelier kind, in plain sight.
  const looksLikeAddress = /^(\d+(\.\d+){3}|[\da-f]*(:[\da-f.]*){2,})(\/\d+)?$/i.test(whoField.value.trim())
  kindField.value = looksLikeAddress ? 'ip' : 'id'
}
limiterField.onchange = () => {
  chosenClient = undefined
  showNoClient()
  refresh()
}
filterField.oninput = refresh
document.onvisibilitychange = () => document.hidden || refresh()

showNoClient()
refresh()
