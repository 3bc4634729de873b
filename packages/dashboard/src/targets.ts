// One client can be written in many ways. These functions find the one way in which the limiter lists it.
import type { Admin } from '@weirkit/core/internal'
import { HttpError } from './http-error.js'
import type { Amount, Client, OverrideView, Target } from './protocol.js'

/** This turns an id that may be a secret into its digest, so that no answer repeats the id. */
export function listedClient(admin: Admin, client: Client, rule?: string): Client {
  const { resolver, takesAddresses } = admin
  if ('ip' in client) {
    if (!takesAddresses)
      throw new HttpError(400, 'This limiter knows no addresses. Look the key up as an id.')
    return admin.clientOf(resolver.targetOf(client, rule).key) ?? client
  }
  const byId = admin.rules().find(({ name, byAddress }) => !byAddress && (rule ?? name) === name)
  if (byId === undefined && rule === undefined)
    throw new HttpError(400, 'Every rule is keyed by address. Look up an address.')
  // Another process may have given out the digest, and then only the page knows its label.
  return { ...client, ...admin.clientOf(resolver.keyOf(client, byId?.name ?? rule)) }
}

export function listedTarget(admin: Admin, target: Target, rule: string | undefined): Target {
  if ('id' in target) return listedClient(admin, target, rule)
  const { addresses } = admin.resolver
  return 'ip' in target && addresses !== undefined ? { ip: addresses.spell(target.ip) } : target
}

/** For targets as they are listed. */
export function isSameTarget(a: Target, b: Target): boolean {
  if ('id' in a) return 'id' in b && a.id === b.id && a.hashed === b.hashed
  return 'ip' in a ? 'ip' in b && a.ip === b.ip : 'everyone' in b
}

export function toAmount(units: number | undefined): Amount | undefined {
  return units === Infinity ? 'unlimited' : units
}

/** The overrides in force, newest first. */
export async function listOverrides({ overrides }: Admin): Promise<OverrideView[]> {
  return (await overrides.list()).reverse().map((override) => {
    const { id, ip, rule, limit, burst, block, note, expiresAt } = override
    const { hashed, label } = override as { hashed?: true; label?: string }
    const target: Target =
      id !== undefined ? { id, hashed, label } : ip !== undefined ? { ip } : { everyone: true }
    return { target, rule, limit: toAmount(limit), burst, block, note, expiresAt }
  })
}
