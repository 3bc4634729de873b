// Answers the page's two questions: how is the limiter doing, and how is this client?
import type { Usage } from '@weirkit/core'
import { type Admin, messageOf } from '@weirkit/core/internal'
import type { Client, ClientReport, OverrideView, Overview, TopClient } from './protocol.js'
import { isSameTarget, listedClient, listOverrides, toAmount } from './targets.js'
import { Series } from './traffic/series.js'
import type { TopClients } from './traffic/top-clients.js'
import type { Watched } from './watched.js'

const CLIENTS_LISTED = 10
/** How far down the most refused a client is looked for. Naming each may cost a SHA-256. */
const CLIENTS_SEARCHED = 200
const OVERRIDES_LISTED = 50

export async function overviewOf(
  { admin, traffic }: Watched,
  filter = '',
): Promise<Omit<Overview, 'limiters' | 'readOnly'>> {
  const overrides = admin.hasOverrides ? await overridesMatching(admin, filter) : undefined
  const now = admin.core.clock()
  traffic.advanceTo(now)
  const declared = new Map(admin.rules().map((rule) => [rule.name, rule]))
  const rules = [...new Set([...declared.keys(), ...traffic.rules.keys()])].map((name) => ({
    name,
    algorithm: declared.get(name)?.algorithm,
    shadow: declared.get(name)?.shadow ?? false,
    ceiling: !declared.has(name),
    ...(traffic.rules.get(name) ?? new Series()).until(traffic.minute),
  }))
  return {
    mode: admin.core.mode,
    hasAddresses: admin.takesAddresses,
    now,
    since: traffic.since,
    health: admin.health(),
    total: traffic.total.until(traffic.minute),
    blocked: traffic.blocked.until(traffic.minute),
    rules,
    busiest: topOf(admin, traffic.busiest, CLIENTS_LISTED),
    mostRefused: topOf(admin, traffic.mostRefused, CLIENTS_LISTED),
    overrides,
  }
}

/** Requests without an address share a key that names no client, and are left out. */
function topOf(admin: Admin, clients: TopClients, length: number): TopClient[] {
  return clients
    .ranked()
    .slice(0, length)
    .flatMap(({ key, rule, count }) => {
      const client = admin.clientOf(key)
      return client === undefined ? [] : { client, rule, count }
    })
}

/** An outage is when the rest of the page matters most, so it is reported here and fails nothing else. */
async function overridesMatching(admin: Admin, filter: string): Promise<Overview['overrides']> {
  try {
    const all = await listOverrides(admin)
    const wanted = filter.trim().replace(/^#/, '').toLowerCase()
    // An id that is listed by its digest is still found when it is typed whole.
    const typed = wanted === '' ? undefined : clientNamed(admin, filter.trim())
    const matching = all.filter(({ target, rule, note }) => {
      if (typed !== undefined && isSameTarget(target, typed)) return true
      const label = 'id' in target ? target.label : undefined
      const name = 'id' in target ? target.id : 'ip' in target ? target.ip : 'everyone'
      return [name, label, rule, note].some((text) => text?.toLowerCase().includes(wanted))
    })
    return { total: all.length, matching: matching.length, newest: matching.slice(0, OVERRIDES_LISTED) }
  } catch (error) {
    return { total: 0, matching: 0, newest: [], error: messageOf(error) }
  }
}

function clientNamed(admin: Admin, id: string): Client | undefined {
  return admin.rules().some(({ byAddress }) => !byAddress) ? listedClient(admin, { id }) : undefined
}

export async function clientReport({ admin, traffic }: Watched, given: Client): Promise<ClientReport> {
  const client = listedClient(admin, given)
  // An IPv6 client is listed as its subnet, but a block or a limit may be for a narrower range.
  const exact = 'ip' in given ? given : client
  const [{ usage, needsRule }, blocks] = await Promise.all([usageOf(admin, exact), blocksOn(admin, exact)])
  const ends = blocks.map((block) => (block === 'deny' ? Infinity : (block.expiresAt ?? Infinity)))
  const names = admin.rules().map(({ name }) => name)
  const refused = topOf(admin, traffic.mostRefused, CLIENTS_SEARCHED).find((each) =>
    isSameTarget(each.client, client),
  )
  return {
    client,
    now: admin.core.clock(),
    usage: usage.map((each) => ({
      ...each,
      ceiling: !names.includes(each.name),
      limit: toAmount(each.limit),
      remaining: toAmount(each.remaining),
      // `usage` gives a block as a ban under the rules that it covers, but no unban would end it.
      bannedUntil: ends.includes(each.bannedUntil!) ? undefined : each.bannedUntil,
    })),
    needsRule,
    block: blocks[ends.indexOf(Math.max(...ends))],
    refused,
  }
}

/** Where rules take their ids from different places, each is asked about the id alone. */
async function usageOf(admin: Admin, client: Client): Promise<{ usage: Usage[]; needsRule: boolean }> {
  try {
    return { usage: await admin.usage(client), needsRule: false }
  } catch (error) {
    if (Object(error).code !== 'WEIRKIT_AMBIGUOUS_KEY') throw error
    const rules = admin.rules().filter(({ byAddress }) => !byAddress)
    const each = await Promise.all(rules.map(({ name }) => admin.usage(client, name)))
    return { usage: each.flat(), needsRule: true }
  }
}

async function blocksOn(admin: Admin, client: Client): Promise<(OverrideView | 'deny')[]> {
  const { addresses } = admin.resolver
  if (admin.core.mode !== 'enforce') return []
  if ('ip' in client && addresses?.isDenied(client.ip)) return ['deny']
  const blocks = admin.hasOverrides ? (await listOverrides(admin)).filter(({ block }) => block) : []
  if ('id' in client) {
    // A block that has outlived its rule is still listed, but no longer holds.
    const names = [undefined, ...admin.rules().map(({ name }) => name)]
    return blocks.filter(({ target, rule }) => isSameTarget(target, client) && names.includes(rule))
  }
  const ranges = blocks.flatMap((block) => ('ip' in block.target ? { block, range: block.target.ip } : []))
  const around: OverrideView[] = []
  for (let each = addresses?.index(ranges, ({ range }) => range)(client.ip); each; each = each.wider)
    around.push(each.value.block)
  return around
}
