// One client can be written in many ways. These functions find the one way in which the limiter lists it.
import type { Operations } from '@weirkit/core/internal/operations'
import { HttpError } from './http-error.js'
import type { Amount, Client, OverrideView, Target } from './protocol.js'

/** Under `hashKeys` this turns an id into its digest, so that no answer repeats the id. */
export function listedClient(operations: Operations, client: Client, rule?: string): Client {
  const { directory, takesAddresses } = operations
  if ('ip' in client) {
    if (!takesAddresses)
      throw new HttpError(400, 'This limiter knows no addresses. Look the key up as an id.')
    return operations.clientOf(directory.targetOf(client, rule).key) ?? client
  }
  const byId = operations.rules().find(({ name, byAddress }) => !byAddress && (rule ?? name) === name)
  if (byId === undefined && rule === undefined)
    throw new HttpError(400, 'Every rule is keyed by address. Look up an address.')
  return operations.clientOf(directory.keyOf(client, byId?.name ?? rule)) ?? client
}

export function listedTarget(operations: Operations, target: Target, rule: string | undefined): Target {
  if ('id' in target) return listedClient(operations, target, rule)
  const { addresses } = operations.directory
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
export async function listOverrides({ overrides }: Operations): Promise<OverrideView[]> {
  return (await overrides.list()).reverse().map((override) => {
    const { id, ip, rule, limit, burst, block, note, expiresAt } = override
    const hashed = 'hashed' in override ? override.hashed : undefined
    const target: Target = id !== undefined ? { id, hashed } : ip !== undefined ? { ip } : { everyone: true }
    return { target, rule, limit: toAmount(limit), burst, block, note, expiresAt }
  })
}
