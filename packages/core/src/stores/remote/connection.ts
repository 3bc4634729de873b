import type { Adjustment, Check, KeyStatus } from '../../engine/check.js'
import type { OverrideSource } from '../../overrides/copy.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'
import type { RuleSpec } from '../../rules/spec.js'
import type { StoreConnection, StoreContext } from '../store.js'
import { PendingDecision } from './pending-decision.js'
import { remoteSource } from './remote-overrides.js'
import { Sender } from './sender.js'
import type { SharedState } from './shared-state.js'
import type { Command } from './transport.js'

/** The most decisions that may wait for one store. */
const MAX_PENDING_DECISIONS = 100_000

/** One limiter's connection to a remote store. */
export class RemoteConnection implements StoreConnection {
  readonly remote = true
  readonly hashesKeys: boolean
  readonly maxLogLimit: number | undefined
  private readonly sender: Sender
  /** The settles and releases that the store has yet to confirm. None of them rejects. */
  private readonly unconfirmed = new Set<Promise<unknown>>()

  constructor(
    private readonly shared: SharedState,
    private readonly context: StoreContext,
  ) {
    this.hashesKeys = shared.transport.hashesKeys ?? false
    this.maxLogLimit = shared.transport.maxLogLimit
    this.sender = new Sender(shared, context)
    shared.addLimiter(this.sender.reporter)
  }

  open(spec: RuleSpec, limit?: number): number {
    this.shared.transport.open(spec, limit)
    return this.shared.fallback.open(spec)
  }

  decide(checks: readonly Check[], peek: boolean): Promise<void> {
    const { shared, context, sender } = this
    return new Promise((resolve, reject) => {
      shared.transport.validate?.(checks)
      if (!peek && shared.refusals?.repeat(checks)) resolve()
      else if (shared.pendingDecisions < MAX_PENDING_DECISIONS) {
        new PendingDecision(sender, checks, peek, context.clock(), resolve, reject).start()
      } else {
        // A client can cause this at will, so deciding locally would hand it a second budget.
        shared.fallback.answerAll(context, checks, () => false)
        sender.reporter.overloaded(MAX_PENDING_DECISIONS)
        resolve()
      }
    })
  }

  async adjust(adjustments: readonly Adjustment[]): Promise<void> {
    const { shared, context, sender } = this
    const confirmations = adjustments.map(({ check, delta }) => {
      const stored = check.degraded ? sender.lateCharges.get(check) : check
      return stored && sender.adjust(stored, delta, 'normal')
    })
    const confirmed = Promise.all(confirmations).catch((error) => sender.reporter.settleLost(error))
    // One partition may fail while the change to another is still on its way.
    const ended: Promise<unknown> = Promise.allSettled(confirmations).then(() =>
      this.unconfirmed.delete(ended),
    )
    this.unconfirmed.add(ended)
    // This comes second because it throws if the user's clock does, and a call can't be settled again.
    for (const { check, delta } of adjustments) shared.fallback.adjust(context, check, delta)
    await confirmed
  }

  async reset(rule: CompiledRule, key: string): Promise<void> {
    await this.changeKey({ kind: 'reset', rule, key, ...this.sender.origin() })
    this.shared.fallback.reset(this.context, rule, key)
  }

  async ban(rule: CompiledRule, key: string, durationMs: number): Promise<void> {
    await this.changeKey({ kind: 'ban', rule, key, durationMs, ...this.sender.origin() })
    this.shared.fallback.ban(this.context, rule, key, durationMs)
  }

  async unban(rule: CompiledRule, key: string): Promise<void> {
    await this.changeKey({ kind: 'unban', rule, key, ...this.sender.origin() })
    this.shared.fallback.unban(this.context, rule, key)
  }

  inspect(rule: CompiledRule, key: string): Promise<KeyStatus> {
    return this.sender.inspect(rule, key).catch((error) => {
      throw this.sender.reporter.unavailable('report the usage', error)
    })
  }

  overrides(name: string): OverrideSource {
    this.shared.transport.openOverrides?.()
    return remoteSource(this.sender, name)
  }

  /** Whether every partition of the store is up, and the epoch ms at which that last changed. */
  health(): { up: boolean; since: number } {
    return { up: this.shared.up, since: this.shared.healthChangedAt }
  }

  /** An adapter settles where the app can't await it, and the app may end its client as soon as this resolves. */
  async close(): Promise<void> {
    this.shared.removeLimiter(this.sender.reporter)
    await Promise.all(this.unconfirmed)
  }

  /** A reset, a ban or an unban has no meaning without the store, so its failure goes to the caller. */
  private async changeKey(command: Command & { kind: 'reset' | 'ban' | 'unban' }): Promise<void> {
    try {
      await this.sender.changeKey(command)
    } catch (error) {
      throw this.sender.reporter.unavailable(`confirm the ${command.kind}`, error)
    }
  }
}
