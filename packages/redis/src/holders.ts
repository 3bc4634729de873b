import { randomBytes } from 'node:crypto'
import { ignore } from '@weirkit/core/internal/stores'
import type { Particulars } from './protocol.js'
import type { Place } from './rule.js'

const RENEWALS_PER_LEASE = 3
const LONGEST_TICK_MS = 1000

interface Hold {
  readonly place: Place
  /** 0 once released. */
  amount: number
  /** Every amount that Redis may have for it. */
  readonly amounts: number[]
  /** When it was last sent, or released, by `performance.now`. */
  touchedAt: number
}

/** How holds reach Redis. */
export interface HoldLine {
  send(place: Place, particulars: Particulars, frees: boolean): Promise<void>
  stalled(place: Place): boolean
}

/**
 * The concurrency slots that this process holds. One timer renews their leases, and repeats a release
 * that Redis hasn't confirmed until its lease has run out anyway.
 */
export class Holders {
  private readonly holds = new Map<number, Hold>()
  private readonly stem = `${randomBytes(9).toString('base64url')}.`
  private lastId = 0
  private timer: NodeJS.Timeout | undefined = undefined
  private tickMs = Infinity

  constructor(private readonly line: HoldLine) {}

  newId(): number {
    return ++this.lastId
  }

  nameOf(id: number): string {
    return this.stem + id
  }

  /** Starts renewing slots that Redis has granted. */
  add(id: number, place: Place, amount: number, sentAt: number): void {
    this.holds.set(id, { place, amount, amounts: [amount], touchedAt: sentAt })
    // Twice as often as a renewal is due, so none is more than half a period late.
    const tickMs = Math.min(place.rule.spec.leaseMs / RENEWALS_PER_LEASE / 2, LONGEST_TICK_MS)
    if (tickMs >= this.tickMs) return
    clearInterval(this.timer)
    this.tickMs = tickMs
    this.timer = setInterval(() => this.tick(), Math.ceil(tickMs)).unref()
  }

  async change(id: number, amount: number): Promise<void> {
    const hold = this.holds.get(id)
    if (hold === undefined) return
    hold.amount = amount
    hold.touchedAt = performance.now()
    if (amount > 0) hold.amounts.unshift(amount)
    await this.send(id, hold, true)
  }

  /** Stops renewing. What is held can still be released. */
  stop(): void {
    clearInterval(this.timer)
    this.tickMs = Infinity
  }

  private async send(id: number, { place, amount, amounts }: Hold, frees: boolean): Promise<void> {
    await this.line.send(place, { holder: this.nameOf(id), amount, earlierAmounts: amounts }, frees)
    if (amount === 0) this.holds.delete(id)
  }

  private tick(): void {
    if (this.holds.size === 0) this.stop()
    const now = performance.now()
    for (const [id, hold] of this.holds) {
      const { leaseMs } = hold.place.rule.spec
      const released = hold.amount === 0
      const ageMs = now - hold.touchedAt
      if (released && ageMs > leaseMs) this.holds.delete(id)
      else if (
        ageMs >= (released ? this.tickMs : leaseMs / RENEWALS_PER_LEASE) &&
        !this.line.stalled(hold.place)
      ) {
        if (!released) hold.touchedAt = now
        this.send(id, hold, released).catch(ignore)
      }
    }
  }
}
