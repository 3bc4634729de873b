// Carries out a change, and answers with the changes that would undo it.
import type { Admin } from '@weirkit/core/internal'
import { HttpError } from './http-error.js'
import type { Change, Changed, Client, Setting } from './protocol.js'
import { isSameTarget, listedClient, listedTarget, listOverrides } from './targets.js'

type ChangeOf<Action> = Change & { action: Action }
type NewOverride = Parameters<Admin['overrides']['set']>[0]

export async function applyChange(admin: Admin, change: Change): Promise<Changed> {
  if (admin.core.mode === 'off')
    throw new HttpError(409, "The limiter's mode is 'off', so nothing can be changed.")
  switch (change.action) {
    case 'set':
    case 'delete':
      return { undo: await changeOverride(admin, change) }
    case 'restore':
      await restore(admin, change)
      return { undo: [] }
    default:
      return { undo: await forgive(admin, change) }
  }
}

/** Says what an override does, so that an undo can tell whether it is still the one that the change left. */
const summaryOf = ({ limit, burst, block, note }: Setting) => JSON.stringify([limit, burst, block, note])

async function changeOverride(admin: Admin, change: ChangeOf<'set' | 'delete'>): Promise<Change[]> {
  const { rule } = change
  const target = listedTarget(admin, change.target, rule)
  // Where there is one rule, naming it and leaving it out come to the same.
  const [first, second] = admin.rules()
  const onlyRule = second === undefined ? first?.name : undefined
  const previous = (await listOverrides(admin)).find(
    (each) => isSameTarget(each.target, target) && (each.rule ?? onlyRule) === (rule ?? onlyRule),
  )
  if (change.replaces !== undefined && previous !== undefined && summaryOf(previous) !== change.replaces)
    throw new HttpError(409, 'Somebody has changed that override since, so it is left as it is.')

  if (change.action === 'set') {
    const { limit, burst, block, note, expiresAt } = change
    const duration = expiresAt === undefined ? change.duration : Math.ceil(expiresAt - admin.core.clock())
    if (typeof duration === 'number' && duration <= 0) {
      // What is being brought back would have ended by now.
      await admin.overrides.delete({ ...target, rule })
    } else {
      const override = {
        ...target,
        rule,
        limit: limit === 'unlimited' ? Infinity : limit,
        burst,
        block,
        note,
        duration,
      }
      await admin.overrides.set(override as NewOverride)
    }
  } else if (!(await admin.overrides.delete({ ...target, rule }))) {
    throw new HttpError(409, 'That override has already ended, or been removed.')
  }
  const replaces = summaryOf(change)
  if (previous !== undefined) return [{ action: 'set', ...previous, replaces }]
  return change.action === 'set' ? [{ action: 'delete', target, rule, replaces }] : []
}

/** A rule's own counts, each once, though routes may share one. Its address ceiling has a name of its own. */
function countsOf({ resolver }: Admin, client: Client, name: string) {
  const { rules, key } = resolver.targetOf(client, name)
  const byId = new Map(rules.filter((rule) => rule.name === name).map((rule) => [rule.spec.id, rule]))
  return { key, rules: [...byId.values()] }
}

async function forgive(
  admin: Admin,
  { action, target: given, rule: name }: ChangeOf<'unban' | 'reset'>,
): Promise<Change[]> {
  const target = listedClient(admin, given, name)
  const { rules, key } = countsOf(admin, target, name)
  const undo = await Promise.all(
    rules.map(async (rule): Promise<Change[]> => {
      const { spent, bannedUntil } = await admin.inspect(rule, key)
      // Slots that are put back would have no request to release them.
      const amount = action === 'reset' && !rule.holdsSlots ? Math.max(0, Math.round(spent)) : 0
      if (amount === 0 && bannedUntil === 0) return []
      return [{ action: 'restore', target, rule: name, ruleId: rule.spec.id, amount, bannedUntil }]
    }),
  )
  await admin.change({ rules, key }, { kind: action })
  return undo.flat()
}

async function restore(
  admin: Admin,
  { target, rule: name, ruleId, amount, bannedUntil }: ChangeOf<'restore'>,
): Promise<void> {
  const { core } = admin
  const { rules, key } = countsOf(admin, listedClient(admin, target, name), name)
  const rule = rules.find(({ spec }) => spec.id === ruleId)
  if (rule === undefined || (rule.holdsSlots && amount > 0)) {
    throw new HttpError(409, 'The rule has changed since then.')
  }
  // Restoring a count only warns in an outage, and this rejects.
  await admin.inspect(rule, key)
  if (amount > 0) await admin.restore(rule, key, amount)
  const durationMs = Math.ceil(bannedUntil - core.clock())
  if (durationMs > 0) await admin.change({ rules: [rule], key }, { kind: 'ban', durationMs })
}
