import type { RawOptions } from '../library.js'
import type { LogReader } from '../logs/log-reader.js'
import { counted, whole } from '../output/format.js'
import type { DetailedCounts } from './counts.js'
import { declarationsIn } from './policy.js'
import type { Warning } from './report.js'

/** Warns wherever the logs say less than the policy needs. */
export function missingDataWarnings(logs: LogReader, policy: RawOptions, counts: DetailedCounts): Warning[] {
  const { required, proxies } = logs.options
  const gaps: string[] = []
  if (declarationsIn(policy).some(({ algorithm }) => algorithm === 'concurrency')) {
    gaps.push("A log doesn't say which requests overlapped, so under concurrency rules each one ran alone.")
  }
  if (declarationsIn(policy).some(({ maxWait }) => maxWait)) {
    gaps.push(
      "A log doesn't say how long a client would wait, so requests that `maxWait` would hold count as refused.",
    )
  }
  for (const header of required.keyHeaders.filter((name) => !logs.sawHeaders.has(name))) {
    gaps.push(
      `No line has the ${header} header, so its rules were keyed by address. If the id is logged as a field, name it with --key.`,
    )
  }
  if (required.status && counts.withoutStatus > 0) {
    gaps.push(
      `${counted(counts.withoutStatus, 'request')} had no status for \`count\` to go by, and stayed charged. If it is logged, name it with --status-field.`,
    )
  }
  if (counts.withoutLength > 0) {
    gaps.push(
      `${counted(counts.withoutLength, 'request')} priced by body size had no logged Content-Length, and paid the least.`,
    )
  }
  if (counts.withoutAddress > 0) {
    gaps.push(
      `${counted(counts.withoutAddress, 'request')} had no usable address, and shared one budget, as in an adapter. If the address is logged elsewhere, give --address-field or --trust-proxy; for host names, --key address.`,
    )
  }
  if (proxies > 0 && !logs.sawForwarded) {
    gaps.push(
      "No line has a forwarded address, so clients are the peers' addresses. If it is logged, name it with --forwarded-field.",
    )
  }
  const warnings = gaps.map((message) => ({ code: 'WEIRKIT_NOT_LOGGED', message }))
  if (proxies > 0 || !logs.sawForwarded || logs.options.keyField !== undefined) return warnings
  const message =
    'The log has X-Forwarded-For, which was ignored. If the server was behind proxies, give their number with --trust-proxy.'
  return [...warnings, { code: 'WEIRKIT_UNTRUSTED_PROXY', message }]
}

export function storeFullWarning(maxKeys: number): Warning {
  return {
    code: 'WEIRKIT_STORE_FULL',
    message: `The store reached its ${whole(maxKeys)} keys and had to forget some early, so refusals may be undercounted. Raise --max-keys for exact figures.`,
  }
}

export function modeWarnings({ mode = 'enforce' }: RawOptions): Warning[] {
  if (mode === 'enforce') return []
  const message = `The config has \`mode: '${mode}'\`, so it refuses nothing, and \`deny\` is not applied. Remove \`mode\` to see what it would refuse. --compare and --suggest always enforce.`
  return [{ code: 'WEIRKIT_NOT_ENFORCED', message }]
}
