import type { Ask, Check } from '../engine/op.js'
import type { Group, Line } from './line.js'
import type { Lines } from './lines.js'
import { roomAfter } from './pacing.js'
import type { Waiter } from './waiter.js'

/** A question's part in one line, and how that line stood when it left. */
interface Stake {
  readonly line: Line
  readonly check: Ask
  readonly index: number
  readonly wasAlone: boolean
  readonly refunds: number
}

/** One question to a remote store. Until it ends, its lines let others follow only if there is room for all. */
export class RemoteAsk<S> {
  /** Resolves when the question has ended. */
  readonly ended: Promise<void>
  private resolveEnded!: () => void
  /** Lets the answers to later questions be dealt with. `end` does that too. */
  passTurn!: () => void
  private readonly group: Group
  private readonly stakes: Stake[] = []
  private readonly earlier: Promise<void>[] = []

  constructor(
    private readonly lines: Lines,
    private readonly waiter: Waiter<S>,
    asked: readonly Ask[],
  ) {
    this.ended = new Promise((resolve) => {
      this.resolveEnded = resolve
    })
    const turn = new Promise<void>((resolve) => {
      this.passTurn = resolve
    })
    // The call may give up meanwhile, and its lines must outlast it.
    this.group = waiter.group!
    this.group.members++
    this.group.lines.forEach((line, index) => {
      if (line === undefined) return
      const check = asked[index]!
      this.stakes.push({ line, check, index, wasAlone: line.asks === 0, refunds: line.refunds })
      if (line.lastAsk !== undefined && !waiter.asksAtOnce) this.earlier.push(line.lastAsk)
      line.asks++
      line.askedAmount += check.cost
      line.lastAsk = turn
      line.lastAsker = waiter
    })
  }

  /** Whether something has been given back since it left, to a line that refused it. */
  isOutdated(checks: readonly Check[]): boolean {
    return this.stakes.some(
      ({ line, index, refunds }) => checks[index]!.reason !== undefined && line.refunds !== refunds,
    )
  }

  /** Waits for its answer and for the questions before it, so that calls start in the order asked. */
  async hear(answered: Promise<Check[]>): Promise<Check[]> {
    const checks = await answered
    for (const turn of this.earlier) await turn
    for (const { line, index, wasAlone } of this.stakes) {
      const check = checks[index]!
      // An answer that overlapped with others may not include their charges.
      line.room = Math.min(roomAfter(check, this.waiter), wasAlone ? Infinity : line.room - check.cost)
    }
    return checks
  }

  end(): void {
    for (const { line, check } of this.stakes) {
      line.askedAmount -= check.cost
      if (--line.asks === 0) line.lastAsk = line.lastAsker = undefined
      this.lines.touch(line)
    }
    this.lines.leave(this.group)
    this.passTurn()
    this.resolveEnded()
  }
}
