import { SLOT_RETRY_MS } from '../../engine/algorithms/concurrency.js'
import { Check, copyAnswer, isBanCheck } from '../../engine/check.js'
import { CompiledRule } from '../../rules/compiled-rule.js'
import type { RuleSpec } from '../../rules/spec.js'
import { ignore } from '../../runtime/promises.js'
import { Warnings } from '../../runtime/warnings.js'
import { type MemoryConnection, MemoryStore } from '../memory/store.js'
import type { StoreContext } from '../store.js'
import { mirrorAdjustment, mirrorAnswer } from './mirror.js'
import { shareCheck, shareOf } from './shares.js'

/** The most rows that a store keeps for an outage. A key that is admitted locally takes two. */
const MAX_ROWS = 200_000

/** The wait that a refusal as `'unavailable'` suggests. */
const UNAVAILABLE_RETRY_MS = 1000

/** The slots of one key that the store has granted to this process, and the time of the latest grant. */
interface HeldSlots {
  amount: number
  grantedAt: number
}

/** The store's time, as far as one limiter can tell it. Windows then keep their edges in an outage. */
class StoreClock {
  offsetMs = 0
  /** The store's time in the answer that `offsetMs` comes from. */
  setAt = 0

  constructor(readonly limiterClock: () => number) {}
}

/**
 * Decides in memory when a store can't, for all the limiters of that store. A call must fit two counts:
 *
 * - The mirror goes on from what the store last said. Each answer from the store overwrites it.
 * - The tally is what this process has admitted by itself. No answer changes it, so however many outages
 *   there are, the process admits no more than its one share of a window.
 */
export class Fallback {
  private readonly store = new MemoryStore(MAX_ROWS)
  private memory!: MemoryConnection
  private readonly rules = new WeakMap<RuleSpec, { mirror: CompiledRule | undefined; tally: CompiledRule }>()
  /** For each check that was admitted here, the checks that hold its charge in the mirror and the tally. */
  private readonly charges = new WeakMap<Check, readonly Check[]>()
  /** By rule and key. */
  private readonly held = new Map<string, HeldSlots>()
  private readonly clocks = new WeakMap<() => number, StoreClock>()
  /** The clock of the limiter that called last, and the time of the answer that is being mirrored. */
  private clock = new StoreClock(() => 0)
  private answeredAt = 0

  constructor(private readonly replicas: number) {}

  /** All limiters share one connection, because the memory store reads each one's clock to sweep. */
  start(): void {
    // A full memory store's warning says to raise `maxKeys`, which is no option of a remote store.
    const warnings = new Warnings(ignore)
    this.memory = this.store.connect({ clock: () => this.now(), whenDown: 'local', warnings })
  }

  stop(): void {
    this.memory.close()
  }

  /** Returns the rule's `index`. */
  open(spec: RuleSpec): number {
    const compile = (local: RuleSpec) => new CompiledRule(local, this.memory.open(local))
    // Nobody tells this process when others release their slots, so in the mirror a slot counts for one
    // lease. That is how a sliding log counts. Any other rule is its own mirror.
    const mirror =
      spec.kind === 'concurrency'
        ? compile({ ...spec, kind: 'sliding-log', windowMs: spec.leaseMs })
        : undefined
    // The mirror has the lockouts.
    this.rules.set(spec, { mirror, tally: compile({ ...spec, id: `${spec.id} tally`, ladderMs: [] }) })
    return mirror?.index ?? this.memory.open(spec)
  }

  /** Notes a change by `delta` in the slots that this process holds in the store, which granted them to `check`. */
  countHeld(check: Check, delta: number): void {
    const id = idOf(check)
    const held = this.held.get(id) ?? { amount: 0, grantedAt: 0 }
    held.amount += delta
    held.grantedAt = Math.max(held.grantedAt, check.decidedAt)
    if (held.amount > 0) this.held.set(id, held)
    else this.held.delete(id)
  }

  /** Copies the store's answers into the mirror. */
  mirror(context: StoreContext, checks: readonly Check[]): void {
    if (context.whenDown !== 'local') return
    const clock = this.useClockOf(context)
    const { decidedAt } = checks[0]!
    // The answers of one batch have one time, so the limiter's clock is read once for them all.
    if (decidedAt !== clock.setAt) clock.offsetMs = decidedAt - context.clock()
    clock.setAt = decidedAt
    for (const check of checks) {
      // This answer doesn't say whether the key is banned.
      if (check.reason === 'too-costly') continue
      const rule = this.mirrorOf(check.rule)
      this.answeredAt = check.decidedAt
      this.memory.edit(rule, check.key, (state) => mirrorAnswer(check, rule, this.replicas, state))
    }
    this.answeredAt = 0
  }

  /** Answers the checks as the limiter's `whenDown` says. */
  decide(context: StoreContext, checks: readonly Check[], peek: boolean): void {
    if (context.whenDown !== 'local') {
      // A rule without a limit has nothing to deny.
      this.answerAll(context, checks, (check) => context.whenDown === 'allow' || isBanCheck(check))
      return
    }
    this.useClockOf(context)
    const { memory, replicas } = this
    const pairs: Check[] = []
    const held: Check[] = []
    for (const check of checks) {
      // With a capacity of just its cost, a call too big for the share passes when nothing is spent.
      const leastCapacity = check.cost > check.capacity ? 0 : check.cost
      pairs.push(
        shareCheck(check, this.mirrorOf(check.rule), replicas, leastCapacity),
        shareCheck(check, this.rules.get(check.rule.spec)!.tally, replicas, leastCapacity),
      )
      const charge = check.rule.holdsSlots && this.heldBeyondMirror(check)
      if (charge) held.push(charge)
    }
    for (const check of held) memory.decide([check], false)
    memory.decide(pairs, peek)
    for (const check of held) memory.adjust([{ check, delta: -check.cost }])
    checks.forEach((check, index) => {
      const mirror = pairs[2 * index]!
      const tally = pairs[2 * index + 1]!
      combine(mirror, tally, check)
      check.available -= mirror.capacity - shareOf(check.capacity, replicas)
      // A call that cost nothing needs its charges noted too, as it may be settled for more.
      if (check.reason === undefined) this.charges.set(check, [mirror, tally])
      else {
        // A shadow rule that one count refused must not stay charged in the other.
        const charged = [mirror, tally].filter((each) => each.generation !== 0)
        memory.adjust(charged.map((each) => ({ check: each, delta: -each.cost })))
      }
    })
  }

  /** Passes or refuses the checks without counting. */
  answerAll(context: StoreContext, checks: readonly Check[], passes: (check: Check) => boolean): void {
    this.useClockOf(context)
    const now = this.now()
    for (const check of checks) {
      const allow = passes(check)
      check.degraded = true
      check.reason = allow ? undefined : 'unavailable'
      check.available = allow ? check.capacity : 0
      check.decidedAt = now
      check.delayMs = 0
      check.retryAfterMs = allow ? 0 : UNAVAILABLE_RETRY_MS
      check.resetAt = now + check.retryAfterMs
    }
  }

  /** Settles a charge that was made here, or follows the settling of one that the store made. */
  adjust(context: StoreContext, check: Check, delta: number): void {
    if (context.whenDown !== 'local') return
    this.useClockOf(context)
    const { memory, replicas } = this
    const charges = this.charges.get(check)
    if (charges !== undefined) memory.adjust(charges.map((charge) => ({ check: charge, delta })))
    else {
      const rule = this.mirrorOf(check.rule)
      memory.edit(rule, check.key, (state, now) => mirrorAdjustment(check, delta, rule, replicas, state, now))
    }
  }

  reset(context: StoreContext, rule: CompiledRule, key: string): void {
    this.useClockOf(context)
    this.memory.reset(this.mirrorOf(rule), key)
    this.memory.reset(this.rules.get(rule.spec)!.tally, key)
  }

  ban(context: StoreContext, rule: CompiledRule, key: string, durationMs: number): void {
    this.useClockOf(context)
    this.memory.ban(this.mirrorOf(rule), key, durationMs)
  }

  unban(context: StoreContext, rule: CompiledRule, key: string): void {
    this.useClockOf(context)
    this.memory.unban(this.mirrorOf(rule), key)
  }

  /**
   * The mirror has every slot for a lease after the latest grant, and then forgets them. From then on, this gives
   * the charge for those that the process still holds, which the tally bears for the length of one decision.
   */
  private heldBeyondMirror(check: Check): Check | undefined {
    const { spec } = check.rule
    const held = this.held.get(idOf(check))
    if (held === undefined || this.now() < held.grantedAt + spec.leaseMs) return undefined
    const room = Number.MAX_SAFE_INTEGER
    return new Check(this.rules.get(spec)!.tally, check.key, room, room, held.amount)
  }

  private mirrorOf(rule: CompiledRule): CompiledRule {
    return rule.holdsSlots ? this.rules.get(rule.spec)!.mirror! : rule
  }

  private now(): number {
    return this.answeredAt || this.clock.limiterClock() + this.clock.offsetMs
  }

  private useClockOf({ clock }: StoreContext): StoreClock {
    if (this.clock.limiterClock === clock) return this.clock
    if (!this.clocks.has(clock)) this.clocks.set(clock, new StoreClock(clock))
    this.clock = this.clocks.get(clock)!
    return this.clock
  }
}

function idOf({ rule, key }: Check): string {
  return `${rule.index}:${key}`
}

/** Answers `check` from whichever of its two counts is stricter. */
function combine(mirror: Check, tally: Check, check: Check): void {
  if (check.rule.holdsSlots && mirror.reason !== 'banned') {
    // The mirror counts slots as a log, whose times say nothing of when a slot comes free.
    if (mirror.reason === 'limit') mirror.retryAfterMs = SLOT_RETRY_MS
    mirror.resetAt = mirror.decidedAt + (mirror.reason === 'limit' ? SLOT_RETRY_MS : 0)
  }
  const tallyIsStricter =
    tally.retryAfterMs === mirror.retryAfterMs
      ? tally.available < mirror.available
      : tally.retryAfterMs > mirror.retryAfterMs
  copyAnswer(tallyIsStricter ? tally : mirror, check)
  check.degraded = true
  check.reason = mirror.reason ?? tally.reason
  check.available = Math.min(mirror.available, tally.available)
  check.delayMs = Math.max(mirror.delayMs, tally.delayMs)
}
