import {
  FixedWindow,
  invalidOption,
  oneOf,
  optionError,
  type RuleCheck,
  UNIT,
  unitsOf,
} from '@weirkit/core/internal'
import type { Dialect } from './options.js'

const DIALECTS: readonly Dialect[] = ['draft-6', 'draft-7', 'draft-8', 'legacy']

const NAMES = {
  limit: 'RateLimit-Limit',
  remaining: 'RateLimit-Remaining',
  reset: 'RateLimit-Reset',
  legacyLimit: 'X-RateLimit-Limit',
  legacyRemaining: 'X-RateLimit-Remaining',
  legacyReset: 'X-RateLimit-Reset',
  combined: 'RateLimit',
  policy: 'RateLimit-Policy',
  retryAfter: 'Retry-After',
}

const LOWER_CASE_NAMES = Object.fromEntries(
  Object.entries(NAMES).map(([field, name]) => [field, name.toLowerCase()]),
) as typeof NAMES

/** Every header that weirkit may set. */
export const HEADER_NAMES: readonly string[] = Object.values(NAMES)

/** The largest integer of a structured field. */
const MAX_INTEGER = 999_999_999_999_999

export interface HeaderSink<Response> {
  /** Whether it sends names in lower case anyway. Giving them so spares it a new string for each. */
  readonly lowersHeaderNames?: boolean
  setHeader(response: Response, name: string, value: string): void
}

export function wholeSeconds(ms: number): number {
  return ms > 0 ? Math.ceil(ms / 1000) : 0
}

/** Writes a decision in the dialects that the `headers` option names. */
export class HeaderWriter<Response> {
  private readonly names: typeof NAMES
  private readonly draft6: boolean
  private readonly draft7: boolean
  private readonly draft8: boolean
  private readonly legacy: boolean
  readonly silent: boolean

  constructor(
    private readonly sink: HeaderSink<Response>,
    option: unknown = ['draft-6', 'legacy'],
  ) {
    if (option !== false && !Array.isArray(option)) {
      throw invalidOption('headers', option, "false, or a list like ['draft-8', 'legacy']")
    }
    const dialects = (option || []).map((each, index) => oneOf(each, DIALECTS, `headers[${index}]`))
    this.names = sink.lowersHeaderNames ? LOWER_CASE_NAMES : NAMES
    this.draft6 = dialects.includes('draft-6')
    this.draft7 = dialects.includes('draft-7')
    this.draft8 = dialects.includes('draft-8')
    this.legacy = dialects.includes('legacy')
    this.silent = dialects.length === 0
    if (this.draft7 && this.draft8) {
      throw optionError(
        "`headers` can't have both 'draft-7' and 'draft-8': they use the same names. Keep one.",
      )
    }
  }

  /** @param resetAt the lead's, with any jitter */
  write(response: Response, checks: readonly RuleCheck[], lead: RuleCheck, resetAt: number): void {
    const { sink, names } = this
    const limit = String(lead.capacity / UNIT)
    const remaining = String(unitsOf(lead.available))
    const reset = wholeSeconds(resetAt - lead.decidedAt)
    if (this.draft6) {
      sink.setHeader(response, names.limit, limit)
      sink.setHeader(response, names.remaining, remaining)
      sink.setHeader(response, names.reset, String(reset))
    }
    if (this.legacy) {
      sink.setHeader(response, names.legacyLimit, limit)
      sink.setHeader(response, names.legacyRemaining, remaining)
      sink.setHeader(response, names.legacyReset, String(wholeSeconds(resetAt)))
    }
    if (this.draft7) {
      sink.setHeader(response, names.combined, `limit=${limit}, remaining=${remaining}, reset=${reset}`)
      sink.setHeader(response, names.policy, limit + windowParameter(lead))
    }
    if (this.draft8) this.writeEveryRule(response, checks, lead, reset)
  }

  writeRetryAfter(response: Response, seconds: number): void {
    this.sink.setHeader(response, this.names.retryAfter, String(seconds))
  }

  private writeEveryRule(
    response: Response,
    checks: readonly RuleCheck[],
    lead: RuleCheck,
    reset: number,
  ): void {
    const waits = lead.reason !== undefined && lead.retryAfterMs !== Infinity
    const states: string[] = []
    const policies: string[] = []
    for (const check of checks) {
      const { shadow, parent, name, holdsSlots } = check.rule
      if (shadow || (parent !== undefined && check.reason === undefined)) continue
      const own = check === lead ? reset : wholeSeconds(check.resetAt - check.decidedAt)
      // The draft forbids a Retry-After that points earlier than any `t`.
      states.push(`${quote(name)};r=${unitsOf(check.available)};t=${waits ? Math.min(own, reset) : own}`)
      const unit = holdsSlots ? ';qu="concurrent-requests"' : ''
      policies.push(`${quote(name)};q=${check.capacity / UNIT}${unit}${windowParameter(check)}`)
    }
    this.sink.setHeader(response, this.names.combined, states.join(', '))
    this.sink.setHeader(response, this.names.policy, policies.join(', '))
  }
}

/** The time over which the advertised quota renews. For a bucket that is a refill from empty. */
function windowParameter({ rule, capacity, limit, chargedAt }: RuleCheck): string {
  if (rule.holdsSlots) return ''
  const { algorithm, spec } = rule
  let windowMs = spec.windowMs
  if (algorithm instanceof FixedWindow)
    windowMs = algorithm.periods.endOf(chargedAt) - algorithm.periods.startOf(chargedAt)
  else if (capacity !== limit && capacity > 0) windowMs = (windowMs * capacity) / limit
  return `;w=${Math.min(wholeSeconds(windowMs), MAX_INTEGER)}`
}

/** A structured-field string holds printable ASCII alone, so anything else is percent-encoded. */
function quote(name: string): string {
  const printable = name.replace(/[^ -~]+/g, (text) => encodeURIComponent(text.toWellFormed()))
  return `"${printable.replace(/["\\]/g, '\\$&')}"`
}
