import { blankCopy, type Check, copyAnswer } from '../../engine/check.js'
import { ignore } from '../../runtime/promises.js'
import { backgroundTimer, type Timer } from '../../runtime/timers.js'
import type { Priority } from './batch.js'
import type { Fallback } from './fallback.js'
import type { StoreReporter } from './reporter.js'
import type { LeaseCommand, Origin } from './transport.js'

const RENEWALS_PER_LEASE = 3
const LONGEST_TICK_MS = 1000

/** The limiter that holds a lease. */
export interface LeaseOwner {
  readonly reporter: StoreReporter
  originOfChange(check: Check): Origin
  /** Resolves with the time at which the command left. */
  run(command: LeaseCommand, key: string, priority: Priority): Promise<number>
  isDown(key: string): boolean
}

interface Lease {
  readonly check: Check
  readonly owner: LeaseOwner
  /** The slots held, or 0 once they are released. */
  amount: number
  readonly earlierAmounts: number[]
  /** When the last command left that the store confirmed, by `performance.now`. */
  confirmedAt: number
  /** The store has not confirmed the latest command, so it is to be repeated. */
  failed: boolean
  commandsInFlight: number
  warned: boolean
}

/**
 * The concurrency slots that this process holds in one store. One timer renews their leases, and repeats
 * any renewal, change or release that the store has not confirmed.
 */
export class LeaseRenewer {
  private readonly leases = new Map<number, Lease>()
  private lastId = 0
  private timer: Timer | undefined = undefined
  private tickMs = Infinity

  constructor(private readonly fallback: Fallback) {}

  newId(): number {
    return ++this.lastId
  }

  /** Starts renewing the slots that the store has granted to `check`. */
  add(check: Check, owner: LeaseOwner, sentAt: number): void {
    this.leases.set(check.leaseId, {
      // The fallback may yet write another answer into the caller's check.
      check: copyAnswer(check, blankCopy(check)),
      owner,
      amount: check.cost,
      earlierAmounts: [check.cost],
      confirmedAt: sentAt,
      failed: false,
      commandsInFlight: 0,
      warned: false,
    })
    this.fallback.countHeld(check, check.cost)
    // Twice as often as a renewal is due, so that none is more than half a period late.
    const tickMs = Math.min(Math.ceil(check.rule.spec.leaseMs / RENEWALS_PER_LEASE / 2), LONGEST_TICK_MS)
    if (tickMs >= this.tickMs) return
    clearTimeout(this.timer)
    this.tickMs = tickMs
    this.timer = backgroundTimer(this.tick, tickMs)
  }

  /** Rejects if the store doesn't confirm the change, which is then repeated in the background. */
  async change(leaseId: number, delta: number, priority: Priority): Promise<void> {
    const lease = this.leases.get(leaseId)
    if (lease === undefined) return
    lease.amount += delta
    this.fallback.countHeld(lease.check, delta)
    if (lease.amount > 0) lease.earlierAmounts.unshift(lease.amount)
    await this.send(lease, priority)
  }

  /** Stops renewing. What is held can still be released. */
  stop(): void {
    clearTimeout(this.timer)
    this.tickMs = Infinity
  }

  private async send(lease: Lease, priority: Priority): Promise<void> {
    const { check, owner, amount, earlierAmounts } = lease
    lease.commandsInFlight++
    try {
      const command: LeaseCommand = {
        kind: 'lease',
        check,
        amount,
        earlierAmounts,
        lost: false,
        ...owner.originOfChange(check),
      }
      const sentAt = await owner.run(command, check.key, priority)
      // A command that a change has overtaken may have undone that change, so the change is repeated.
      lease.failed = amount !== lease.amount
      if (lease.failed) return
      lease.confirmedAt = sentAt
      if (command.lost || amount === 0) this.delete(lease)
      if (command.lost && amount > 0) this.warn(lease)
    } catch (error) {
      lease.failed = true
      throw error
    } finally {
      lease.commandsInFlight--
    }
  }

  private delete({ check, amount }: Lease): void {
    if (this.leases.delete(check.leaseId) && amount > 0) this.fallback.countHeld(check, -amount)
  }

  private warn(lease: Lease): void {
    if (!lease.warned) lease.owner.reporter.leaseLost(lease.check.rule)
    lease.warned = true
  }

  private readonly tick = (): void => {
    if (this.leases.size === 0) this.stop()
    else this.timer = backgroundTimer(this.tick, this.tickMs)
    const now = performance.now()
    for (const lease of this.leases.values()) {
      const { check, owner } = lease
      const { leaseMs } = check.rule.spec
      const ageMs = now - lease.confirmedAt
      if (!lease.failed && ageMs < leaseMs / RENEWALS_PER_LEASE) continue
      const down = owner.isDown(check.key)
      if (ageMs > leaseMs && (down || lease.failed)) {
        // The lease has run out, unless a renewal arrived whose reply did not. So a holder keeps trying.
        if (lease.amount > 0) this.warn(lease)
        else if (ageMs > 2 * leaseMs) this.delete(lease)
      }
      if (!down && lease.commandsInFlight === 0) this.send(lease, 'background').catch(ignore)
    }
  }
}
