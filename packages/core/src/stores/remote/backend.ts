import type { Adjustment, Check } from '../../engine/check.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'
import type { RuleSpec } from '../../rules/spec.js'
import type { StoreContext } from '../store.js'

/**
 * @internal One decision on its way to a remote store. The backend ends it with one of the three
 * methods, now or later, or never if no reply comes. None of them throws.
 */
export interface Call {
  /**
   * Read this again when the reply comes, and write the answers into what it holds then. Once a call
   * has timed out, these are stand-ins: the limiter's own checks have been answered without the store.
   */
  readonly checks: readonly Check[]
  readonly peek: boolean
  /** False once the caller has had an answer. Don't send the call then. */
  readonly waiting: boolean
  /** The answers are written. If nobody waits for them, the charge comes back through `adjust`. */
  answered(): void
  /** The store could not be reached, or could not do it. A few of these in a row are an outage. */
  failed(error: unknown): void
  /** The store works, but can't read one of this call's keys. */
  failedAlone(error: unknown): void
}

/**
 * @internal The line to a remote store, shared by all its limiters. It carries calls out in the order
 * they were made. It needs no timeouts, and its promises may stay pending for good. It must not keep
 * anything back to send after an outage.
 */
export interface Backend {
  /** Readies a rule, or throws if the store can't hold it. Specs with one id get one `table`. No I/O. */
  open(spec: RuleSpec, table: number, host: StoreContext): void
  /** Not called during an outage. */
  decide(call: Call): void
  /**
   * Only for checks that this backend answered; each `check.charged` is already the new amount. Called
   * during an outage too, though nobody waits then, so that a backend always learns of freed slots.
   */
  adjust(adjustments: readonly Adjustment[]): Promise<void>
  reset(rule: CompiledRule, key: string): Promise<void>
  ban(rule: CompiledRule, key: string, durationMs: number): Promise<void>
  /**
   * Resolves if decisions would work again, and charges nothing. It must not keep the process alive.
   * @param suspects the checks of the last call that failed, for a store that can fail in part
   */
  probe(suspects: readonly Check[]): Promise<void>
  /** The likely cause of an outage and its remedy, for the warning. */
  diagnose?(): string
  /** The last limiter has closed: stop background work. Another may still open later. */
  close(): void
}
