import { amountOf, type CompiledRule, LimiterDecision } from '@weirkit/core/internal'
import { messageOf } from '@weirkit/core/internal/options'
import { ignore, isPromise, type Warnings } from '@weirkit/core/internal/runtime'
import type { Subject } from '../request.js'
import type { CountFunction, RoutePolicy } from '../routes/route-policy.js'

/** How a request ended. */
export interface Outcome {
  /** The framework's response, for a `count` function. */
  readonly response: unknown
  /** `undefined` if the client left first. */
  readonly status: number | undefined
  /** The bytes of a body whose length was unknown when it was charged. */
  readonly bodyBytes: number | undefined
}

/** Refunds what `count` doesn't count, charges for a body's real size, and frees slots. */
export function settleOutcome<Request>(
  subject: Subject<Request>,
  policy: RoutePolicy<Request>,
  decision: LimiterDecision,
  { response, status, bodyBytes }: Outcome,
  warnings: Warnings,
): void {
  const answers = new Map<CountFunction<Request>, boolean>()

  function isCounted(count: CountFunction<Request> | undefined): boolean {
    if (count === undefined || status === undefined) return true
    if (!answers.has(count))
      answers.set(
        count,
        ask(() => count(subject.request, response, status), warnings),
      )
    return answers.get(count)!
  }

  function finalAmount(compiled: CompiledRule): number | undefined {
    const rule = policy.rules.find((each) => each.compiled === compiled)
    if (rule === undefined || compiled.holdsSlots) return undefined
    if (!isCounted(rule.count)) return 0
    const { byBody } = rule.cost ?? policy.cost
    return byBody === undefined || bodyBytes === undefined ? undefined : amountOf(byBody(bodyBytes, subject))
  }

  // Only the user's clock can make these fail, and there is no request left to fail with them.
  const warn = (error: unknown) =>
    warnings.once(
      'WEIRKIT_CALLBACK_FAILED',
      `A finished request could not be settled: ${messageOf(error)}`,
      error,
    )
  try {
    LimiterDecision.settleTo(decision, finalAmount, true)?.catch(warn)
    if (policy.holdsSlots) decision.release().catch(warn)
  } catch (error) {
    warn(error)
  }
}

/** The response is gone, so a `count` function that fails can only be warned of. */
function ask(count: () => unknown, warnings: Warnings): boolean {
  try {
    const answer = count()
    if (answer === undefined) {
      const message =
        'The `count` function returned nothing, which counts as false, so the request was refunded. Return true or false.'
      warnings.once('WEIRKIT_COUNT_NOT_BOOLEAN', message)
    }
    if (!isPromise(answer)) return Boolean(answer)
    answer.then(ignore, ignore)
    throw new Error('it returned a promise, and must return true or false')
  } catch (error) {
    const message = `The \`count\` function failed, so the request stays charged: ${messageOf(error)}`
    warnings.once('WEIRKIT_CALLBACK_FAILED', message, error)
    return true
  }
}
