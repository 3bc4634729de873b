// A remote store may answer overlapping questions in any order, and a cheap call could then take what a dear
// one ahead of it needs. So questions overlap only while a line is known to have room for them all.
import type { Ask, Check } from '../engine/op.js'
import { isPaced } from '../limiter/attempt.js'
import type { Line, Waiter } from './waiter.js'

/** A line in which a call must let the questions before it be answered first. */
export function crowdedLine<S>({ queue, asks }: Waiter<S>): Line<S> | undefined {
  return queue!.lines.find((line, i) => line && line.asked > 0 && line.asked + asks[i]!.cost > line.room)
}

/** One question's share of the room in one line, from when it leaves until it has been dealt with. */
export class Booking<S> {
  private readonly wasAlone: boolean
  private readonly refunds: number

  constructor(
    readonly line: Line<S>,
    private readonly ask: Ask,
  ) {
    this.wasAlone = line.asked === 0
    this.refunds = line.refunds
    line.asked += ask.cost
  }

  /** Whether something has been given back to the line since the question left. */
  get isOutdated(): boolean {
    return this.line.refunds !== this.refunds
  }

  /** Notes how much room the answer leaves. Under a leaky bucket, that is what is left of the `lead`. */
  hear(checks: readonly Check[], lead: number | undefined): void {
    const { ask, line } = this
    const check = checks.find(({ rule, reason }) => rule === ask.rule && reason === undefined)
    const beyondLead = lead !== undefined && isPaced(ask) ? ask.capacity - lead : 0
    const room = check === undefined ? 0 : check.available - beyondLead
    // An answer that overlapped with others may not include their charges.
    line.room = this.wasAlone ? room : Math.min(room, line.room - ask.cost)
  }

  end(): void {
    this.line.asked -= this.ask.cost
  }
}
