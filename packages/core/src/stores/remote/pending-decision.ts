import { blankCopy, type Check, copyAnswer, refuses } from '../../engine/check.js'
import { ignore } from '../../runtime/promises.js'
import type { StoreContext } from '../store.js'
import type { Job, Priority } from './batch.js'
import type { Sender } from './sender.js'
import type { DecideCommand } from './transport.js'

/** The checks of a call that go to one partition. Most calls have just one part. */
class Part implements Job, DecideCommand {
  readonly kind = 'decide'
  readonly command: DecideCommand = this
  readonly context: StoreContext
  readonly time: number
  checks: readonly Check[]
  resetsBeforeCharge: number[] | undefined = undefined
  /** Whether the store has answered it, and when it left. */
  answered = false
  sentAt = 0
  /** Whether the fallback decides it, and why. The store may still answer it, late. */
  failed = false
  error: unknown = undefined

  constructor(
    private readonly call: PendingDecision,
    readonly callersChecks: readonly Check[],
    readonly mode: DecideCommand['mode'],
  ) {
    this.checks = callersChecks
    this.context = call.sender.context
    this.time = call.time
  }

  /** Whether the store has charged the part. */
  get charged(): boolean {
    return this.answered && (this.mode === 'consume' || this.mode === 'part') && !this.checks.some(refuses)
  }

  retry(): void {
    this.call.resend(this)
  }

  done(sentAt: number): void {
    this.answered = true
    this.sentAt = sentAt
    this.call.partEnded(this)
  }

  fail(error: unknown): void {
    this.leaveToFallback(error)
    this.call.partEnded(this)
  }

  doneLate(sentAt: number): void {
    this.answered = true
    this.sentAt = sentAt
    this.call.reconcile(this)
  }

  /** The fallback writes into the caller's checks, so what the store says goes into copies. */
  leaveToFallback(error: unknown): void {
    this.failed = true
    this.error = error
    this.checks = this.checks.map((check) => copyAnswer(check, blankCopy(check)))
  }
}

/**
 * One call from when it is queued until it is answered. Each partition decides its part of the call, and
 * the fallback decides the parts that fail. If one part refuses, what the others charged is given back.
 */
export class PendingDecision {
  private parts: Part[] = []
  private partsLeft = 0
  /** The caller has the answer, and this is whether it was an admission. */
  private admitted: boolean | undefined = undefined

  constructor(
    readonly sender: Sender,
    private readonly checks: readonly Check[],
    private readonly peek: boolean,
    readonly time: number,
    private readonly resolve: () => void,
    private readonly reject: (error: unknown) => void,
  ) {}

  start(): void {
    const { shared } = this.sender
    shared.pendingDecisions++
    for (const check of this.checks) if (check.rule.holdsSlots) check.leaseId = shared.leases.newId()
    this.parts = this.split(this.checks, this.peek ? 'peek' : 'consume')
    this.partsLeft = this.parts.length
    for (const part of this.parts) this.send(part, 'normal')
  }

  /** A transport may have learnt that the store has partitions, so the part is split anew. */
  resend(old: Part): void {
    const split = this.split(old.checks, old.mode)
    const parts = split.length === 1 ? [old] : split
    this.parts.splice(this.parts.indexOf(old), 1, ...parts)
    this.partsLeft += parts.length - 1
    for (const part of parts) this.send(part, 'urgent')
  }

  partEnded(ended: Part): void {
    if (ended.charged) this.startLeases(ended)
    if (--this.partsLeft > 0) return
    const { shared, context } = this.sender
    shared.pendingDecisions--
    try {
      if (this.parts.length > 1 || ended.failed) this.join()
      else {
        shared.fallback.mirror(context, this.checks)
        if (!this.peek) shared.refusals?.remember(this.checks, ended.sentAt)
      }
      this.resolve()
    } catch (error) {
      // Only the user's clock can throw. The caller gets no decision, so must not stay charged.
      this.admitted = false
      for (const part of this.parts) if (part.charged) this.refund(part)
      this.reject(error)
    }
  }

  /**
   * Deals with a charge that the store made for a part that the fallback decided. If the fallback admitted
   * the call, the work was done: the charge stays, and is settled in the store from now on.
   */
  reconcile(part: Part): void {
    if (this.admitted === undefined || !part.charged) return
    part.answered = false
    this.startLeases(part)
    part.checks.forEach((stored, index) => {
      if (!tookSomething(stored)) return
      const check = part.callersChecks[index]!
      const stays = this.admitted && check.reason === undefined
      if (stays) this.sender.lateCharges.set(check, stored)
      const delta = (stays ? check.charged : 0) - stored.cost
      if (delta !== 0) this.sender.adjust(stored, delta, 'urgent').catch(ignore)
    })
  }

  private split(checks: readonly Check[], mode: DecideCommand['mode']): Part[] {
    if (checks.length === 1) return [new Part(this, checks, mode)]
    const { transport } = this.sender.shared
    const partitions = checks.map((check) => transport.partitionOf(check.key))
    if (partitions.every((partition) => partition === partitions[0])) return [new Part(this, checks, mode)]
    const tooCostly = this.checks.some((check) => check.cost > check.capacity && !check.rule.shadow)
    const partMode = this.peek ? 'peek' : tooCostly ? 'refused-part' : 'part'
    return Array.from(new Set(partitions), (partition) => {
      const ofPartition = checks.filter((_, index) => partitions[index] === partition)
      return new Part(this, ofPartition, partMode)
    })
  }

  private send(part: Part, priority: Priority): void {
    const { transport, queue } = this.sender.shared
    const partition = transport.partitionOf(part.checks[0]!.key)
    const outage = queue.outage(partition)
    if (outage === undefined) queue.push(partition, part, priority)
    else part.fail(outage.cause)
  }

  private join(): void {
    const { sender, parts, checks } = this
    const { shared, context } = sender
    // On one server a key that can't be read fails its whole call. It is the same across partitions.
    const unreadable = parts.find((part) => Object(part.error).code === 'WEIRKIT_UNREADABLE_KEY')
    for (const part of parts) {
      if (unreadable === undefined || part.failed) continue
      part.leaveToFallback(unreadable.error)
      if (part.charged) this.refund(part)
    }

    const failed = parts.filter((part) => part.failed)
    const stored = parts.filter((part) => !part.failed)
    if (failed.length > 0) {
      const refused = stored.some((part) => part.checks.some(refuses))
      const unanswered = parts.length === 1 ? checks : failed.flatMap((part) => part.callersChecks)
      shared.fallback.decide(context, unanswered, this.peek || refused)
      // The store charges no part of a call that is too costly, so `whenDown: 'allow'` must not pass it.
      if (stored.length > 0) unanswered.forEach(refuseIfTooCostly)
    }
    this.admitted = !checks.some(refuses)
    if (!this.admitted) {
      for (const part of stored) if (part.charged) this.refund(part)
      for (const check of checks) check.delayMs = 0
    }
    for (const part of stored) shared.fallback.mirror(context, part.checks)
    if (failed.length === 0 && !this.peek) {
      shared.refusals?.remember(checks, Math.min(...parts.map((part) => part.sentAt)))
    }
    for (const part of failed) {
      this.reconcile(part)
      // An outage has had its own warning.
      if (!sender.isDown(part.checks[0]!.key)) sender.reporter.degraded(part.error)
    }
  }

  private startLeases({ checks, sentAt }: Part): void {
    const { sender } = this
    if (!sender.shared.transport.leasesSlots) return
    for (const check of checks) {
      if (check.rule.holdsSlots && tookSomething(check)) sender.shared.leases.add(check, sender, sentAt)
    }
  }

  /**
   * Gives back what the store charged for a part. The caller's answer doesn't wait for that. It goes ahead of
   * any backlog, because until then other calls may be refused for it.
   */
  private refund(part: Part): void {
    part.answered = false
    part.checks.forEach((check, index) => {
      if (!tookSomething(check)) return
      check.available += check.cost
      check.resetAt = part.resetsBeforeCharge?.[index] ?? check.resetAt
      this.sender.adjust(check, -check.cost, 'urgent').catch(ignore)
    })
  }
}

/** Of a check in an admitted call. A shadow rule that would have refused is not charged. */
function tookSomething(check: Check): boolean {
  return check.reason === undefined && check.cost > 0
}

function refuseIfTooCostly(check: Check): void {
  if (check.cost <= check.capacity) return
  check.reason = 'too-costly'
  check.retryAfterMs = Infinity
}
