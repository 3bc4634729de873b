import type { Meter } from '@opentelemetry/api'
import type { Decision } from '@weirkit/core'
import { invalidOption } from '@weirkit/core/internal'

/** `ValueType.INT`, spelt out so that this package loads nothing of OpenTelemetry's. */
const INTEGER = 0

/**
 * Builds an `onDecision` that feeds the counter `weirkit.decisions`, once for each rule that applied.
 * It never sees a key, so the number of series is bounded by the number of rules.
 *
 * @example
 * app.use(rateLimit({ onDecision: recordDecisions(metrics.getMeter('api')) }))
 */
export function recordDecisions(meter: Meter): (decision: Decision) => void {
  if (typeof meter?.createCounter !== 'function') {
    throw invalidOption('meter', meter, "an OpenTelemetry Meter, like metrics.getMeter('api')")
  }
  const counter = meter.createCounter('weirkit.decisions', {
    description: 'Rate limit decisions, counted once for each rule that applied',
    unit: '{decision}',
    valueType: INTEGER,
  })
  return ({ rules, degraded }) => {
    for (const { name, allowed, shadow } of rules) counter.add(1, { rule: name, allowed, shadow, degraded })
  }
}
