import { type Adjustment, type Check, copyAnswer } from '../../engine/check.js'
import type { CompiledRule } from '../../rules/compiled-rule.js'
import type { RuleSpec } from '../../rules/spec.js'
import { ignore } from '../../runtime/promises.js'
import { Warnings } from '../../runtime/warnings.js'
import type { MemoryConnection, MemoryStore } from '../memory/store.js'
import type { StoreContext } from '../store.js'
import { forgetOldSlots, hearAdjustment, hearAnswer } from './hearsay.js'
import { sharedCheck, shareOf } from './shares.js'

/** The wait that `whenDown: 'deny'` suggests. */
const UNAVAILABLE_RETRY_MS = 1000

/** Answers in place of a remote store, as one limiter's `whenDown` says. */
export class Fallback {
  private readonly memory: MemoryConnection
  private readonly listens: boolean
  /** The store's clock less the limiter's, so that windows keep their edges through an outage. */
  private offsetMs = 0
  /** Stands in for the clock while an answer is taken in. */
  private heardAt = 0
  private readonly clock = () => this.heardAt || this.host.clock() + this.offsetMs

  constructor(
    store: MemoryStore,
    private readonly host: StoreContext,
    private readonly replicas: number,
  ) {
    // A full store's warning says to raise `maxKeys`, which is no option of a remote store.
    this.memory = store.connect({ ...host, clock: this.clock, warnings: new Warnings(ignore) })
    this.listens = host.whenDown === 'local'
  }

  open(spec: RuleSpec): number {
    return this.memory.open(spec)
  }

  /** Takes in the store's answers. */
  hear(checks: readonly Check[]): void {
    if (!this.listens) return
    this.offsetMs = checks[0]!.decidedAt - this.host.clock()
    for (const check of checks) {
      // This answer doesn't say whether the key is banned.
      if (check.reason === 'too-costly') continue
      this.heardAt = check.decidedAt
      this.memory.edit(check.rule, check.key, (state) => hearAnswer(check, this.replicas, state))
    }
    this.heardAt = 0
  }

  decide(checks: readonly Check[], peek: boolean): void {
    for (const check of checks) check.degraded = true
    if (this.listens) this.decideLocally(checks, peek)
    else for (const check of checks) answerBlindly(check, this.host.whenDown === 'allow', this.clock())
  }

  /** Settles a decision of its own, or follows the settling of one that the store made. */
  adjust({ check, delta }: Adjustment): void {
    if (!this.listens) return
    const { memory, replicas } = this
    if (check.degraded) memory.adjust([{ check: sharedCheck(check, replicas), delta }])
    else
      memory.edit(check.rule, check.key, (state, now) => hearAdjustment(check, delta, replicas, state, now))
  }

  reset(rule: CompiledRule, key: string): void {
    this.memory.reset(rule, key)
  }

  ban(rule: CompiledRule, key: string, durationMs: number): void {
    this.memory.ban(rule, key, durationMs)
  }

  close(): void {
    this.memory.close()
  }

  private decideLocally(checks: readonly Check[], peek: boolean): void {
    const { memory, replicas } = this
    // With a capacity of just its cost, a call too big for the share passes when nothing is spent.
    const shared = checks.map((check) =>
      sharedCheck(check, replicas, check.cost > check.capacity ? 0 : check.cost),
    )
    for (const check of shared) {
      if (!check.rule.holdsSlots) continue
      memory.edit(check.rule, check.key, (state, now) => forgetOldSlots(check, state, now))
    }
    memory.decide(shared, peek)
    checks.forEach((check, index) => {
      const answer = shared[index]!
      copyAnswer(answer, check)
      check.available -= answer.capacity - shareOf(check.capacity, replicas)
    })
  }
}

function answerBlindly(check: Check, allow: boolean, now: number): void {
  check.reason = allow ? undefined : 'unavailable'
  check.available = allow ? check.capacity : 0
  check.decidedAt = now
  check.retryAfterMs = allow ? 0 : UNAVAILABLE_RETRY_MS
  check.resetAt = now + check.retryAfterMs
}
