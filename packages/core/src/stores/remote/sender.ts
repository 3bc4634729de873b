import type { Check, KeyStatus } from '../../engine/check.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'
import { ignore } from '../../runtime/promises.js'
import type { StoreContext } from '../store.js'
import type { Priority } from './batch.js'
import type { LeaseOwner } from './lease-renewer.js'
import { StoreReporter } from './reporter.js'
import type { SharedState } from './shared-state.js'
import type { Command, InspectCommand, Origin } from './transport.js'

/** Sends one limiter's commands, other than decisions. */
export class Sender implements LeaseOwner {
  readonly reporter: StoreReporter
  /** For a degraded check that the store charged after all, the copy that holds the store's answer. */
  readonly lateCharges: WeakMap<Check, Check> = new WeakMap()

  constructor(
    readonly shared: SharedState,
    readonly context: StoreContext,
  ) {
    this.reporter = new StoreReporter(shared.transport, context)
  }

  origin(): Origin {
    return { context: this.context, time: this.context.clock() }
  }

  /** For a change to what `check` was charged. It is sent even if the user's clock throws, or a slot would leak. */
  originOfChange(check: Check): Origin {
    try {
      return this.origin()
    } catch {
      return { context: this.context, time: check.decidedAt }
    }
  }

  isDown(key: string): boolean {
    return this.shared.outageFor(key) !== undefined
  }

  run(command: Command, key: string, priority: Priority): Promise<number> {
    const { queue, transport } = this.shared
    return queue.run(command, () => transport.partitionOf(key), priority)
  }

  /** Changes a charge that the store made. In an outage the change is still sent, but not waited for. */
  async adjust(check: Check, delta: number, priority: Priority): Promise<void> {
    const { transport, leases } = this.shared
    const change =
      check.rule.holdsSlots && transport.leasesSlots
        ? leases.change(check.leaseId, delta, priority)
        : this.run({ kind: 'adjust', check, delta, ...this.originOfChange(check) }, check.key, priority)
    const confirmed = this.invalidateRefusals(check.rule, check.key, change)
    confirmed.catch(ignore)
    this.throwIfDown(check.key)
    await confirmed
  }

  /** Resets, bans or unbans a key. In an outage nothing is sent. */
  async changeKey(command: Command & { kind: 'reset' | 'ban' | 'unban' }): Promise<void> {
    const { rule, key } = command
    this.throwIfDown(key)
    await this.invalidateRefusals(rule, key, this.runPromptly(command, key))
  }

  /** Reads a key. In an outage nothing is sent. */
  async inspect(rule: CompiledRule, key: string): Promise<KeyStatus> {
    const command: InspectCommand = { kind: 'inspect', rule, key, status: undefined, ...this.origin() }
    this.throwIfDown(key)
    await this.runPromptly(command, key)
    return command.status!
  }

  private runPromptly(command: Command, key: string): Promise<number> {
    const { queue, transport } = this.shared
    return this.run(command, key, queue.promptPriority(transport.partitionOf(key)))
  }

  private throwIfDown(key: string): void {
    const outage = this.shared.outageFor(key)
    if (outage !== undefined) throw outage.cause
  }

  /** A refusal may overtake the change on its way to the store, so refusals are voided at both ends. */
  private invalidateRefusals(rule: CompiledRule, key: string, change: Promise<unknown>): Promise<unknown> {
    const invalidate = () => this.shared.refusals?.invalidate(rule, key)
    invalidate()
    return change.finally(invalidate)
  }
}
