import type { Adjustment, Check } from '../../engine/check.js'
import { type Code, codedError, messageOf, show } from '../../errors.js'
import type { CompiledRule, RuleSpec } from '../../rules/compiled-rule.js'
import { ignore } from '../../runtime/promises.js'
import type { StoreConnection, StoreContext } from '../store.js'
import type { LeaseOwner } from './lease-renewer.js'
import { PendingDecision } from './pending-decision.js'
import type { RemoteStore } from './remote-store.js'
import type { Command, Origin } from './transport.js'

/** The most decisions that may wait for one store. */
const MAX_PENDING_DECISIONS = 100_000

/** A warning about a trouble that goes on is repeated this often. */
const WARN_EVERY_MS = 60_000

const MEANWHILE = {
  local: "decided from this process's memory",
  allow: 'allowed',
  deny: 'refused',
}

/** One limiter's connection to a remote store. */
export class RemoteConnection implements StoreConnection, LeaseOwner {
  readonly remote = true
  /** For a degraded check that the store charged after all, the copy that holds the store's receipt. */
  readonly lateCharges: WeakMap<Check, Check> = new WeakMap()
  private readonly warnedAt = new Map<string, number>()

  constructor(
    readonly store: RemoteStore,
    readonly context: StoreContext,
  ) {}

  open(spec: RuleSpec): number {
    this.store.transport.open(spec)
    return this.store.fallback.open(spec)
  }

  decide(checks: readonly Check[], peek: boolean): Promise<void> {
    const { store, context } = this
    return new Promise((resolve, reject) => {
      if (!peek && store.refusals?.repeat(checks)) resolve()
      else if (store.pendingDecisions < MAX_PENDING_DECISIONS) {
        new PendingDecision(this, checks, peek, context.clock(), resolve, reject).start()
      } else {
        // A client can cause this at will, so deciding locally would hand it a second budget.
        store.fallback.answerAll(context, checks, false)
        this.warn(
          'WEIRKIT_STORE_OVERLOADED',
          undefined,
          () =>
            `${MAX_PENDING_DECISIONS} calls are waiting for the ${store.kind} store, so further calls are refused as 'unavailable'. This process is given calls faster than it can get them decided: shed load ahead of it, or add processes.`,
        )
        resolve()
      }
    })
  }

  async adjust(adjustments: readonly Adjustment[]): Promise<void> {
    const confirmations: Promise<void>[] = []
    for (const { check, delta } of adjustments) {
      this.store.fallback.adjust(this.context, check, delta)
      const stored = check.degraded ? this.lateCharges.get(check) : check
      if (stored !== undefined) confirmations.push(this.adjustInStore(stored, delta))
    }
    try {
      await Promise.all(confirmations)
    } catch (error) {
      this.context.warnings.once(
        'WEIRKIT_SETTLE_LOST',
        `The ${this.store.kind} store did not confirm a settle or release, so the first charge may stand. ${this.explain(error)}`,
        error,
      )
    }
  }

  async reset(rule: CompiledRule, key: string): Promise<void> {
    await this.runOrThrow({ kind: 'reset', rule, key, ...this.origin() })
    this.store.fallback.reset(this.context, rule, key)
  }

  async ban(rule: CompiledRule, key: string, durationMs: number): Promise<void> {
    await this.runOrThrow({ kind: 'ban', rule, key, durationMs, ...this.origin() })
    this.store.fallback.ban(this.context, rule, key, durationMs)
  }

  /** Whether every partition of the store is up, and the epoch ms at which that last changed. */
  health(): { up: boolean; since: number } {
    return { up: this.store.up, since: this.store.healthChangedAt }
  }

  close(): void {
    this.store.disconnect(this)
  }

  /** Changes a charge that the store made. In an outage it is still sent, but not waited for. */
  async adjustInStore(check: Check, delta: number): Promise<void> {
    const { transport, leases } = this.store
    const work =
      check.rule.holdsSlots && transport.leasesSlots
        ? leases.change(check.leaseId, delta)
        : this.run({ kind: 'adjust', check, delta, ...this.origin() }, check.key, false)
    const confirmed = this.invalidateRefusals(check.rule, check.key, work)
    confirmed.catch(ignore)
    this.throwIfDown(check.key)
    await confirmed
  }

  origin(): Origin {
    return { context: this.context, time: this.context.clock() }
  }

  run(command: Command, key: string, background: boolean): Promise<number> {
    const { queue, transport } = this.store
    return queue.run(command, () => transport.partitionOf(key), background)
  }

  isDown(key: string): boolean {
    return !this.store.up && this.store.queue.outage(this.store.transport.partitionOf(key)) !== undefined
  }

  warnOutage(cause: unknown): void {
    const meanwhile = MEANWHILE[this.context.whenDown]
    const message = `The ${this.store.kind} store is down. Until it is back, the calls that it can't answer are ${meanwhile}. ${this.explain(cause)}`
    this.context.warnings.emit('WEIRKIT_STORE_DOWN', message, cause)
  }

  warnRecovery(): void {
    this.warnedAt.clear()
    this.context.warnings.emit('WEIRKIT_STORE_RECOVERED', `The ${this.store.kind} store is answering again.`)
  }

  /** Announces a decision that was made without the store, unless an outage warning has covered it. */
  warnDegraded(error: unknown, key: string): void {
    if (this.isDown(key)) return
    const { kind } = this.store
    const meanwhile = MEANWHILE[this.context.whenDown]
    if (Object(error).code === 'WEIRKIT_UNREADABLE_KEY') {
      const problem = `The ${kind} store can't read a key, so its calls are ${meanwhile}. \`reset\` removes it.`
      this.warn('WEIRKIT_UNREADABLE_KEY', error, () => `${problem} ${messageOf(error)}`)
    } else {
      const problem = `The ${kind} store did not decide a call, so it was ${meanwhile}.`
      this.warn('WEIRKIT_STORE_DEGRADED', error, () => `${problem} ${this.explain(error)}`)
    }
  }

  warnLeaseLost({ rule }: Check): void {
    this.warn(
      'WEIRKIT_LEASE_LOST',
      undefined,
      () =>
        `Slots that this process holds under rule ${show(rule.spec.name)} no longer count in the ${this.store.kind} store, so more than the limit may be running. Either their key was reset, locked out or lost by the store, or this process was blocked or cut off for a whole \`lease\`, which a longer one would outlast.`,
    )
  }

  /** Gives a warning, unless the same was given for the same kind of cause a short while ago. */
  private warn(code: Code, cause: unknown, message: () => string): void {
    const kind = `${code} ${Object(cause).code}`
    const now = performance.now()
    if (now - (this.warnedAt.get(kind) ?? -Infinity) < WARN_EVERY_MS) return
    this.warnedAt.set(kind, now)
    this.context.warnings.emit(code, message(), cause)
  }

  private explain(error: unknown): string {
    return `${messageOf(error)} ${this.store.transport.advise(error)}`.trimEnd()
  }

  private throwIfDown(key: string): void {
    const outage = this.store.queue.outage(this.store.transport.partitionOf(key))
    if (outage !== undefined) throw outage.cause
  }

  /** A refusal may overtake the change on its way to the store, so refusals are voided at both ends. */
  private invalidateRefusals(rule: CompiledRule, key: string, change: Promise<unknown>): Promise<unknown> {
    const invalidate = () => this.store.refusals?.invalidate(rule, key)
    invalidate()
    return change.finally(invalidate)
  }

  /** Does what has no meaning without the store. */
  private async runOrThrow(command: Command & { kind: 'reset' | 'ban' }): Promise<void> {
    const { rule, key } = command
    try {
      this.throwIfDown(key)
      await this.invalidateRefusals(rule, key, this.run(command, key, false))
    } catch (error) {
      throw codedError(
        'WEIRKIT_STORE_UNAVAILABLE',
        `The ${this.store.kind} store did not confirm the ${command.kind}. Try again when it is back. ${this.explain(error)}`,
        error,
      )
    }
  }
}
