import {
  amountOf,
  ignore,
  isPromise,
  messageOf,
  type OpenRule,
  RELEASE_SLOTS,
  Ruling,
  type Warnings,
} from '@weirkit/core/internal'
import type { Counts, Plan } from './plan.js'
import type { Visit } from './visit.js'

/** How a request ended. */
export interface Outcome {
  /** The framework's response, for a `count` function. */
  readonly response: unknown
  /** `undefined` if the client left first. */
  readonly status: number | undefined
  /** The bytes of a body whose length was unknown when it was charged. */
  readonly bodyBytes: number | undefined
}

/** Refunds what `count` doesn't count, prices a body by its real size, and frees slots. */
export function settleOutcome<Request>(
  ruling: Ruling,
  plan: Plan<Request>,
  visit: Visit<Request>,
  { response, status, bodyBytes }: Outcome,
  warnings: Warnings,
): void {
  const verdicts = new Map<Counts<Request>, boolean>()

  function isCounted(counts: Counts<Request> | undefined): boolean {
    if (counts === undefined || status === undefined) return true
    if (!verdicts.has(counts))
      verdicts.set(
        counts,
        ask(() => counts(visit.request, response, status), warnings),
      )
    return verdicts.get(counts)!
  }

  function finalAmount(rule: OpenRule): number | undefined {
    const term = plan.terms.find((each) => each.rule === rule)
    if (term === undefined || rule.holdsSlots) return undefined
    if (!isCounted(term.counts)) return 0
    const { byBody } = term.price ?? plan.price
    return byBody === undefined || bodyBytes === undefined ? undefined : amountOf(byBody(bodyBytes, visit))
  }

  try {
    Ruling.settleTo(ruling, finalAmount, true)?.catch(ignore)
    Ruling.settleTo(ruling, RELEASE_SLOTS)?.catch(ignore)
  } catch (error) {
    // Only the user's clock can throw here, and there is no request left to fail.
    warnings.once(
      'WEIRKIT_CALLBACK_FAILED',
      `A finished request could not be settled: ${messageOf(error)}`,
      error,
    )
  }
}

/** The response is gone, so a `count` function that fails can only be warned of. */
function ask(count: () => unknown, warnings: Warnings): boolean {
  try {
    const answer = count()
    if (!isPromise(answer)) return Boolean(answer)
    answer.then(ignore, ignore)
    throw new Error('it returned a promise, and must return true or false')
  } catch (error) {
    const message = `The \`count\` function failed, so the request stays charged: ${messageOf(error)}`
    warnings.once('WEIRKIT_CALLBACK_FAILED', message, error)
    return true
  }
}
