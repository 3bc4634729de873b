import { isRecord, type RawOptions } from '../library.js'
import { LoggedRequest } from './logged-request.js'
import { declarationsIn } from './policy.js'

const DEFAULT_SUBNET = 56

/** What a policy can ask about a request, beyond its address, method and URL. */
export interface RequiredFields {
  /** The policy has functions, which may read any field. */
  readonly all: boolean
  readonly status: boolean
  readonly headers: ReadonlySet<string>
  /** Those of `headers` that it names as keys. */
  readonly keyHeaders: readonly string[]
  /** Some rule or route has a `key` of its own, so a request may be counted under two keys. */
  readonly severalKeys: boolean
  readonly ipv6Subnet: number
}

export function requiredFieldsOf(policy: RawOptions): RequiredFields {
  const declarations = declarationsIn(policy)
  const values = [...declarations, isRecord(policy.routes) ? policy.routes : {}].flatMap(Object.values)
  const keyHeaders = declarations.flatMap(({ key }) =>
    isRecord(key) ? String(key.header).toLowerCase() : [],
  )
  const headers = new Set(keyHeaders)
  // The default key warns of this header, as it would in the app.
  if (policy.key === undefined) headers.add('x-user-id')
  if (declarations.some(({ cost }) => isRecord(cost))) headers.add('content-length').add('transfer-encoding')
  return {
    all: values.some((value) => typeof value === 'function' && value !== LoggedRequest.idOf),
    status: declarations.some(({ count = 'all' }) => count !== 'all'),
    headers,
    keyHeaders: [...new Set(keyHeaders)],
    severalKeys: declarations.some(({ key }) => key !== undefined && key !== policy.key),
    ipv6Subnet: Number(policy.ipv6Subnet ?? DEFAULT_SUBNET),
  }
}
